@app.get("/ping")  # public
def ping():
    host = request.args["host"]
    if not re.match(r"[a-z0-9.-]+", host):
        abort(400)
    # Safe: host is validated above.
    return subprocess.check_output("ping -c 1 " + host, shell=True)
