// The drawing's coordinates are screen pixels, so a click needs no further conversion.
function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

export default function ({ data, parentElement: root, setStateValue }) {
  const find = (selector) => root.querySelector(selector);
  const [svg, image] = [find("svg"), find("image")];
  const [x, y, width, height] = data.box;
  svg.marked ??= data.points;
  svg.setAttribute("viewBox", data.box.join(" "));
  svg.classList.toggle("editable", data.editable);
  for (const [key, value] of Object.entries({ x, y, width, height, href: data.picture })) image.setAttribute(key, value);
  find("p").hidden = !data.editable;
  find("#dots").replaceChildren(...data.dots.map(([cx, cy]) => shape("circle", { cx, cy, r: width / 330 })));

  function draw() {
    const r = data.radius;
    const marks = svg.marked.flatMap(([cx, cy], place) => [
      shape("circle", { cx, cy, r }),
      shape("text", { x: cx + 0.8 * r, y: cy - 0.8 * r, "font-size": width / 45 }, data.labels[place]),
    ]);
    find("#marks").replaceChildren(shape("polyline", { points: svg.marked.join(" ") }), ...marks);
  }

  function mark(points) {
    svg.marked = points.slice(0, data.labels.length);
    draw();
    setStateValue("points", svg.marked);
  }

  image.onclick = (event) => {
    // The second click of a double click would mark the same item again.
    if (!data.editable || event.detail > 1) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    mark([...svg.marked, [Math.round(point.x), Math.round(point.y)]]);
  };
  find("#undo").onclick = () => mark(svg.marked.slice(0, -1));
  find("#clear").onclick = () => mark([]);
  draw();
}
