// In the order of eyemap_core.records.Kind.
const KINDS = [
  ["Fixation", "rgba(86,180,233,0.2)"],
  ["Saccade", "rgba(230,159,0,0.55)"],
  ["Oscillation", "rgba(0,158,115,0.45)"],
  ["Blink", "rgba(204,121,167,0.55)"],
  ["Lost", "rgba(128,128,128,0.45)"],
];
const WINDOW_MS = 4000;
const TAIL_MS = 2500;
const FASTEST_DEG_S = 600;
const frames = new WeakMap();

const unpack = (text) => new Float32Array(Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer);

// The last index whose value is at most `value`, or 0.
function locate(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = sorted[middle] <= value ? [middle, high] : [low, middle];
  }
  return low;
}

function disc(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function drawScene(canvas, picture, box, gaze, now) {
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.drawImage(picture, 0, 0);
  pen.scale(canvas.width / box.width_px, canvas.height / box.height_px);
  pen.translate(-box.left_px, -box.top_px);
  const unit = box.height_px / 100;
  let before = null;
  for (let at = locate(gaze.start, now - TAIL_MS); gaze.start[at] <= now; at++) {
    if (gaze.kind[at] !== 0) continue;
    const place = [gaze.eventX[at], gaze.eventY[at]];
    const colour = `rgba(0,114,178,${0.6 * Math.max(0, 1 - Math.max(0, now - gaze.end[at]) / TAIL_MS)})`;
    disc(pen, ...place, 2.5 * unit * Math.sqrt(Math.min(1500, Math.min(now, gaze.end[at]) - gaze.start[at]) / 250), colour);
    pen.beginPath();
    pen.moveTo(...(before ?? place));
    pen.lineTo(...place);
    Object.assign(pen, { strokeStyle: colour, lineWidth: unit / 3 }).stroke();
    before = place;
  }
  const at = locate(gaze.time, now);
  if (gaze.time[at] > now) return;
  disc(pen, gaze.x[at], gaze.y[at], 1.5 * unit, "white");
  disc(pen, gaze.x[at], gaze.y[at], 1.1 * unit, "#D55E00");
}

function drawTrace(canvas, box, gaze, hasSpeed, now) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [begin, end] = [now - WINDOW_MS * 0.75, now + WINDOW_MS * 0.25];
  const across = (time) => ((time - begin) / WINDOW_MS) * width;
  const { color: ink, fontFamily } = getComputedStyle(canvas);
  const lanes = [
    ["Across (up is right)", (at) => (gaze.x[at] - box.left_px) / box.width_px],
    ["Up and down", (at) => 1 - (gaze.y[at] - box.top_px) / box.height_px],
    [`Speed, 0 to ${FASTEST_DEG_S}°/s`, (at) => gaze.speed[at] / FASTEST_DEG_S],
  ].slice(0, hasSpeed ? 3 : 2);
  const pitch = (height - 18) / lanes.length;
  Object.assign(pen, { font: `12px ${fontFamily}`, strokeStyle: ink, lineWidth: 1.2 });
  lanes.forEach(([title, share], lane) => {
    const [top, tall] = [lane * pitch + 18, pitch - 22];
    for (let at = locate(gaze.start, begin); gaze.start[at] < end; at++) {
      pen.fillStyle = KINDS[gaze.kind[at]][1];
      pen.fillRect(across(gaze.start[at]), top, across(gaze.end[at]) - across(gaze.start[at]), tall);
    }
    pen.beginPath();
    for (let at = locate(gaze.time, begin), last = locate(gaze.time, end) + 1; at <= last; at++) {
      const y = top + tall * (1 - Math.min(1, Math.max(0, share(at))));
      pen[Number.isNaN(share(at - 1)) ? "moveTo" : "lineTo"](across(gaze.time[at]), y);
    }
    pen.stroke();
    Object.assign(pen, { fillStyle: ink }).fillText(title, 0, top - 5);
  });
  for (let second = Math.max(0, Math.ceil(begin / 1000)); second * 1000 < end; second++) {
    pen.fillText(`${second} s`, across(second * 1000) - 4, height - 6);
  }
  Object.assign(pen, { fillStyle: "#D55E00" }).fillRect(across(now) - 1, 18, 2, height - 40);
}

export default function ({ data, parentElement }) {
  const [play, seek, clock, rate, scene, trace, key] = ["play", "seek", "clock", "rate", "scene", "trace", "key"].map(
    (id) => parentElement.querySelector(`#${id}`),
  );
  const gaze = Object.fromEntries(Object.entries(data.arrays).map(([name, text]) => [name, unpack(text)]));
  const hasSpeed = gaze.speed.some(Number.isFinite);
  const picture = new Image();
  const stop = () => cancelAnimationFrame(frames.get(parentElement));
  let now = 0;

  function show(time) {
    seek.value = now = Math.min(time, data.duration);
    clock.value = `${(now / 1000).toFixed(1)} of ${(data.duration / 1000).toFixed(1)} s`;
    drawScene(scene, picture, data.box, gaze, now);
    drawTrace(trace, data.box, gaze, hasSpeed, now);
  }

  function pause() {
    stop();
    play.textContent = "Play";
  }

  function run(before) {
    play.textContent = "Pause";
    const next = requestAnimationFrame((stamp) => {
      // A hidden tab draws no frames, and should come back where it was.
      show(now + Math.min(stamp - (before ?? stamp), 500) * rate.value);
      now < data.duration ? run(stamp) : pause();
    });
    frames.set(parentElement, next);
  }

  stop();
  seek.max = data.duration;
  key.innerHTML = KINDS.filter((_, kind) => gaze.kind.includes(kind))
    .map(([name, colour]) => `<span><i style="background:${colour}"></i>${name}</span>`)
    .join("");
  seek.oninput = () => show(Number(seek.value));
  play.onclick = () => (play.textContent === "Pause" ? pause() : (show(now % data.duration), run()));
  picture.onload = () => {
    [scene.width, scene.height] = [picture.width, picture.height];
    stop();
    run();
  };
  picture.src = data.picture;
  return stop;
}
