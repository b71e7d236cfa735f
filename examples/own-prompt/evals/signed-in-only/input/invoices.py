@app.get("/invoices/<int:number>")
@login_required
def invoice(number):
    found = Invoice.get(number)
    if not current_user.is_customer:
        abort(403)
    return found.as_pdf()
