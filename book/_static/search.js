// Sphinx indexes section titles as text but shows them as HTML, and titles hold players' names.
const setIndex = Search.setIndex;
Search.setIndex = (index) => {
  const asHtml = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;
  const titles = Object.entries(index.alltitles).map(([title, found]) => [asHtml(title), found]);
  setIndex({ ...index, alltitles: Object.fromEntries(titles) });
};
// A file:// page may not fetch its neighbours for excerpts.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
