export function show(comment, list) {
  const item = document.createElement("li");
  item.innerHTML = "<b></b> <span></span>";
  item.querySelector("span").textContent = comment.body;
  item.querySelector("b").textContent = comment.author;
  list.append(item);
}
