@app.post("/login")
def login():
    sign_in(request.form["name"], request.form["password"])
    target = request.args.get("next", "/")
    if not target.startswith("/"):
        target = "/"
    return "", 302, {"Location": target}
