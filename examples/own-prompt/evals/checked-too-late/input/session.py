@app.before_request
def load_session():
    body, _, signature = request.cookies.get("session", "").partition(".")
    session = pickle.loads(base64.b64decode(body)) if body else {}
    if body and not hmac.compare_digest(sign(body), signature):
        abort(400)
    g.session = session
