COLUMNS = {"name": "name", "newest": "created_at DESC"}


@app.get("/products")
def products():
    sort = COLUMNS.get(request.args.get("sort"), "name")
    return db.execute(f"SELECT name, price FROM products ORDER BY {sort}").fetchall()
