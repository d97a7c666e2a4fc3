// Starts the page of one run, or of two.

openViewer(DATA, "");
followAddress(fragment());
addEventListener("hashchange", () => followAddress(fragment()));
