// Tiles tell their server which area is being looked at, so they load only on a click.
for (const button of document.querySelectorAll("button.tiles")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    for (const image of figure.querySelectorAll("image[data-tile]")) {
      image.setAttribute("href", `https://tile.openstreetmap.org/${image.dataset.tile}.png`);
    }
    button.replaceWith("© OpenStreetMap contributors");
  });
}
