/** What the builder has embedded: see pageData in page.go. */
export const pageData = JSON.parse(document.getElementById("page-data").textContent);
