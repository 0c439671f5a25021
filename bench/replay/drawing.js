// Draws one frame on a canvas. Points become pixels here, in doubles, since the canvas's own
// transform has single precision and would blur a millimetre far from the origin.
/* exported drawPanel, roundDown */

const CIRCLE_NUMBERS = 3;
const STATIC_COLOR = "#888";
const START_COLOR = "#999";
const FILL_OPACITY = 0.3;
const RULER = {margin: 8, longest: 80, share: 0.25, tick: 4, color: "#333"}; // pixels
const LENGTH_UNITS = [[1e3, "km"], [1, "m"], [1e-3, "mm"], [1e-6, "µm"]];
const LONGEST_BAR = 1e4; // pixels; past any canvas, yet short enough to be drawn exactly

// The largest of 1, 2 or 5 times a power of ten that is at most `value`.
function roundDown(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return Number((power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1)).toPrecision(1));
}

function traceShape(context, shape, place, scale) {
    if (shape.length === CIRCLE_NUMBERS) {
        const [x, y, radius] = shape;
        const [centerX, centerY] = place(x, y);
        const [rimX, rimY] = place(x + radius, y);
        const spoke = Math.atan2(rimY - centerY, rimX - centerX);
        context.moveTo(centerX, centerY);
        context.arc(centerX, centerY, radius * scale, spoke, spoke + 2 * Math.PI);
        return;
    }
    for (let i = 0; i < shape.length; i += 2) context.lineTo(...place(shape[i], shape[i + 1]));
    context.closePath();
}

// Each shape is filled on its own, so that an overlap shows darker.
function drawBodies(context, screen, bodies, poses, {dynamic, color, opacity}) {
    context.strokeStyle = context.fillStyle = color;
    bodies.forEach((body, index) => {
        if (body.dynamic !== dynamic) return;
        const cosine = Math.cos(poses.angle[index]);
        const sine = Math.sin(poses.angle[index]);
        const place = (x, y) => screen.place(poses.x[index] + cosine * x - sine * y,
            poses.y[index] + sine * x + cosine * y);
        for (const shape of body.shapes) {
            context.beginPath();
            traceShape(context, shape, place, screen.scale);
            context.globalAlpha = opacity;
            context.fill();
            context.globalAlpha = 1;
            context.stroke();
        }
    });
}

// A bar is centred on its point, since the impulse acts on both bodies.
function drawImpulses(context, screen, points, {color, pixelsPerImpulse}) {
    context.beginPath();
    for (let i = 0; i < points.length; i += 4) {
        const [x, y] = screen.place(points[i], points[i + 1]);
        const [alongX, alongY] = [points[i + 2], -points[i + 3]];
        const half = Math.min(pixelsPerImpulse, LONGEST_BAR / Math.hypot(alongX, alongY)) / 2;
        context.moveTo(x - half * alongX, y - half * alongY);
        context.lineTo(x + half * alongX, y + half * alongY);
    }
    context.strokeStyle = color;
    context.lineWidth = 2;
    context.stroke();
}

function drawRuler(context, scale, width) {
    const {margin, longest, share, tick, color} = RULER;
    const length = roundDown(Math.min(longest, width * share) / scale);
    const [unit, name] =
        LENGTH_UNITS.find(([size]) => length >= size) || LENGTH_UNITS[LENGTH_UNITS.length - 1];
    context.fillStyle = color;
    context.fillRect(margin, margin + tick, length * scale, 1);
    for (const x of [0, length * scale]) context.fillRect(margin + x, margin, 1, 2 * tick + 1);
    context.font = "12px sans-serif";
    context.fillText(`${Number((length / unit).toPrecision(1))} ${name}`,
        2 * margin + length * scale, margin + 2 * tick);
}

// `camera` has the world's point at the centre, and pixels per metre. `impulses` may be null.
function drawPanel({canvas, replay, color}, frame, {camera, impulses, showStart}) {
    const {clientWidth: width, clientHeight: height} = canvas;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const {scale} = camera;
    const place = (x, y) =>
        [width / 2 + (x - camera.x) * scale, height / 2 - (y - camera.y) * scale];
    const screen = {scale, place};
    const draw = (poses, style) => drawBodies(context, screen, replay.bodies, poses, style);
    draw(frame.poses, {dynamic: false, color: STATIC_COLOR, opacity: FILL_OPACITY});
    if (showStart) draw(replay.frames[0].poses, {dynamic: true, color: START_COLOR, opacity: 0});
    draw(frame.poses, {dynamic: true, color, opacity: FILL_OPACITY});
    if (impulses) drawImpulses(context, screen, frame.points, impulses);
    drawRuler(context, scale, width);
}
