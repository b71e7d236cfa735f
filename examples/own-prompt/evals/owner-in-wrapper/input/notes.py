def mine(view):
    @wraps(view)
    def checked(note_id):
        note = Note.get(note_id)
        if note.owner_id != current_user.id:
            abort(404)
        return view(note)
    return checked


@app.delete("/notes/<int:note_id>")
@login_required
@mine
def delete(note):
    note.delete()
