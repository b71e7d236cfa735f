// Anyone can sign up, and ask for a token for their own account.
app.post("/reset", async (req, res) => {
  if (!(await tokens.isValid(req.body.token))) return res.sendStatus(403);
  await users.setPassword(req.body.email, req.body.password);
  res.sendStatus(204);
});
