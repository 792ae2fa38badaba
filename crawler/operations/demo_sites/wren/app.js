// Searches as one types, and adds a page of books at each "Load more".
const app = document.getElementById("app");
app.innerHTML = `
  <p role="search">
    <input type="search" name="q" placeholder="Search our books" aria-label="Search our books">
    <label>Author <input name="author"></label>
  </p>
  <p id="count"></p>
  <ul></ul>
  <button hidden>Load more</button>`;
const [words, author] = app.querySelectorAll("input");
const list = app.querySelector("ul"), more = app.querySelector("button");
let page, timer, latest = 0;

async function load(number) {
  const asked = ++latest;
  const query = new URLSearchParams({q: words.value, author: author.value, page: number});
  const {total, books} = await (await fetch("/api/books?" + query)).json();
  if (asked != latest) return;
  page = number;
  if (page == 1) list.replaceChildren();
  for (const book of books) {
    const link = Object.assign(document.createElement("a"), {href: "/book/" + book.id});
    link.append(book.title);
    list.appendChild(document.createElement("li")).append(link, ` by ${book.author}, £${book.price}`);
  }
  document.getElementById("count").textContent = total ? `${total} books found` : "No books found";
  more.hidden = list.children.length >= total;
}

app.oninput = () => { clearTimeout(timer); timer = setTimeout(load, 250, 1); };
more.onclick = () => load(page + 1);
load(1);
