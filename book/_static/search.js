// Sphinx indexes section titles as text but shows them as HTML, and titles hold players' names.
const setIndex = Search.setIndex;
Search.setIndex = (index) => {
  const asHtml = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;
  const titles = Object.entries(index.alltitles).map(([title, found]) => [asHtml(title), found]);
  setIndex({ ...index, alltitles: Object.fromEntries(titles) });
};

// An excerpt is prose: no program, formula, chart or button.
const htmlToText = Search.htmlToText;
Search.htmlToText = (html, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of page.querySelectorAll("pre, .math, svg, summary, noscript, .unloaded, main > :not(article)")) part.replaceWith(" ");
  return htmlToText(page.documentElement.outerHTML, anchor).replace(/\s+/g, " ");
};
// Sphinx leaves a lost excerpt as an uncaught error, as when the reader has already tapped a result.
const fetchPage = window.fetch;
window.fetch = async (address) => {
  const text = await fetchPage(address).then((page) => page.text()).catch(() => "");
  return { text: () => text };
};
// A file:// page may not fetch its neighbours for excerpts.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
