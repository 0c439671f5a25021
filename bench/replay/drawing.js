// Draws one frame on a canvas. Points become pixels here, in doubles, since the canvas's own
// transform has single precision and would blur a millimetre far from the origin.
/* exported drawPanel, roundDown */

const CIRCLE_NUMBERS = 3;
const LINK_NUMBERS = 4;
const STATIC_COLOR = "#888";
const START_COLOR = "#999";
const JOINT_COLOR = "#222";
const FILL_OPACITY = 0.3;
const HATCH = {spacing: 6, depth: 5}; // pixels
const GAP = {color: "#e000c0", width: 3, narrowest: 0.5}; // pixels
const MARK = {share: 0.05, least: 0.4, most: 2.5}; // its radius, of a typical body and in pixels
const RULER = {margin: 8, longest: 80, share: 0.25, tick: 4, color: "#333"}; // pixels
const LENGTH_UNITS = [[1e3, "km"], [1, "m"], [1e-3, "mm"], [1e-6, "µm"]];
const SHOWS = {numbers: 1, depths: 2, slip: 4}; // the bits of a replay's marks
const STATES = [["○ open", "#555"], ["■ sticks", "#007a3d"], ["▲ slips", "#d55e00"]];
const LONGEST_BAR = 1e4; // pixels; past any canvas, yet short enough to be drawn exactly

// The largest of 1, 2 or 5 times a power of ten that is at most `value`.
function roundDown(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return Number((power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1)).toPrecision(1));
}

// Each vertex gets an arc, from the normal of the edge before it to that of the edge after. On the
// canvas y points down, so that the vertices run clockwise.
function traceRounded(context, corners, radius) {
    corners.forEach(([x, y], index) => {
        const [before, after] = [corners.at(index - 1), corners[(index + 1) % corners.length]];
        const [inX, inY, outX, outY] = [x - before[0], y - before[1], after[0] - x, after[1] - y];
        const start = Math.atan2(inX, -inY);
        const turn = Math.atan2(Math.abs(inX * outY - inY * outX), inX * outX + inY * outY);
        context.arc(x, y, radius, start, start - turn, true);
    });
    context.closePath();
}

function traceLine(context, from, to) {
    context.moveTo(...from);
    context.lineTo(...to);
}

// Strokes on the left of a link mark the solid side. Only those near the canvas are made.
function traceLink(context, [from, to], {width, height}) {
    traceLine(context, from, to);
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const [stepX, stepY] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const reach = Math.hypot(width, height);
    const first = Math.max(-from[0] * stepX - from[1] * stepY - reach, 0);
    const covered = Math.min(length - first, 2 * reach);
    const count = Math.ceil(covered / HATCH.spacing);
    for (let i = 0; i < count; i++) {
        const along = first + covered * i / count;
        const [x, y] = [from[0] + along * stepX, from[1] + along * stepY];
        traceLine(context, [x, y],
            [x + HATCH.depth * (stepX + stepY), y + HATCH.depth * (stepY - stepX)]);
    }
}

function traceShape(context, shape, place, screen) {
    const {scale} = screen;
    if (shape.length === CIRCLE_NUMBERS) {
        const [x, y, radius] = shape;
        const [centerX, centerY] = place(x, y);
        const [rimX, rimY] = place(x + radius, y);
        const spoke = Math.atan2(rimY - centerY, rimX - centerX);
        context.moveTo(centerX, centerY);
        context.arc(centerX, centerY, radius * scale, spoke, spoke + 2 * Math.PI);
        return;
    }
    const corners = [];
    for (let i = 0; i + 1 < shape.length; i += 2) corners.push(place(shape[i], shape[i + 1]));
    if (shape.length === LINK_NUMBERS) {
        traceLink(context, corners, screen);
    } else if (shape.length % 2) {
        traceRounded(context, corners, shape.at(-1) * scale);
    } else {
        for (const corner of corners) context.lineTo(...corner);
        context.closePath();
    }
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
            traceShape(context, shape, place, screen);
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

// As replay_joint_at does in reader.c.
function placeJoint({ends, least, most, limited, axis, blur}, poses, overhang) {
    const anchors = ends.map(({body, x, y}) => {
        const [cosine, sine] = [Math.cos(poses.angle[body]), Math.sin(poses.angle[body])];
        return [poses.x[body] + cosine * x - sine * y, poses.y[body] + sine * x + cosine * y];
    });
    const [[x, y], second] = anchors;
    const [spanX, spanY] = [second[0] - x, second[1] - y];
    const slides = axis !== undefined;
    const angle = slides ? poses.angle[ends[0].body] + axis : Math.atan2(spanY, spanX);
    const at = (distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
    const along =
        Math.max(least, Math.min(spanX * Math.cos(angle) + spanY * Math.sin(angle), most));
    const track =
        limited ? [least, most] : [Math.min(along, 0) - overhang, Math.max(along, 0) + overhang];
    const allowed = at(along);
    const gap = Math.hypot(second[0] - allowed[0], second[1] - allowed[1]);
    const arms = ends.reduce(
        (sum, end) => sum + (poses.angle[end.body] ? Math.hypot(end.x, end.y) : 0),
        slides ? Math.abs(along) : 0);
    return {
        anchors,
        allowed,
        line: (slides ? track : [0, along]).map(at),
        gap: gap > 2 * blur.metres + blur.share * arms ? gap : 0,
    };
}

function describeLength(length, digits) {
    const [unit, name] =
        LENGTH_UNITS.find(([size]) => length >= size) || LENGTH_UNITS[LENGTH_UNITS.length - 1];
    return `${Number((length / unit).toPrecision(digits))} ${name}`;
}

// The words tell of a gap that is too narrow to be seen, too.
function drawGaps(context, screen, joints) {
    context.beginPath();
    for (const {gap, allowed, anchors} of joints) {
        if (gap * screen.scale < GAP.narrowest) continue;
        traceLine(context, screen.place(...allowed), screen.place(...anchors[1]));
    }
    context.strokeStyle = context.fillStyle = GAP.color;
    context.lineWidth = GAP.width;
    context.stroke();
    const widest = joints.reduce((most, {gap}) => Math.max(most, gap), 0);
    if (widest === 0) return;
    context.fillText(`joints open by ${describeLength(widest, 2)}`, RULER.margin,
        screen.height - RULER.margin);
}

function drawJoints(context, screen, replay, poses) {
    const joints = replay.joints.map((joint) => placeJoint(joint, poses, replay.typical_size / 2));
    const radius =
        Math.max(MARK.least, Math.min(MARK.share * replay.typical_size * screen.scale, MARK.most));
    context.strokeStyle = context.fillStyle = JOINT_COLOR;
    context.lineWidth = 1;
    context.beginPath();
    for (const {line} of joints) traceLine(context, ...line.map((end) => screen.place(...end)));
    context.stroke();
    for (const anchor of joints.flatMap(({anchors}) => anchors)) {
        context.beginPath();
        context.arc(...screen.place(...anchor), radius, 0, 2 * Math.PI);
        context.fill();
    }
    drawGaps(context, screen, joints);
}

function drawMarks(context, screen, shows, {poses, marks}) {
    const write = (text, color, [x, y], down = 0) => {
        context.fillStyle = color;
        if (x > 0 && x < screen.width) context.fillText(text, x, y + down);
    };
    context.save();
    context.textAlign = "center";
    context.textBaseline = "middle";
    if (shows & SHOWS.numbers) {
        poses.x.forEach((x, body) => write(body, JOINT_COLOR, screen.place(x, poses.y[body])));
    }
    // A depth that would cover a larger one is left out, until the view is zoomed.
    const labelled = [];
    for (const {x, y, depth, state} of [...marks].sort((a, b) => b.depth - a.depth)) {
        const [[sign], color] = STATES[state];
        const at = screen.place(x, y);
        if (at[0] < 0 || at[0] > screen.width) continue;
        if (shows & SHOWS.slip) write(sign, color, at);
        const covers = ([u, v]) => Math.abs(u - at[0]) < 36 && Math.abs(v - at[1]) < 12;
        if (!(shows & SHOWS.depths) || labelled.some(covers)) continue;
        labelled.push(at);
        write(Number(Number((1e3 * depth).toFixed(3)).toPrecision(2)), JOINT_COLOR, at, 12);
    }
    context.textAlign = "right";
    const key = [...shows & SHOWS.slip ? STATES : [],
        ...shows & SHOWS.depths ? [["depths in mm", JOINT_COLOR]] : []];
    key.forEach(([text, color], row) =>
        write(text, color, [screen.width - RULER.margin, 14 * (row + 1)]));
    context.restore();
}

function drawRuler(context, scale, width) {
    const {margin, longest, share, tick, color} = RULER;
    const length = roundDown(Math.min(longest, width * share) / scale);
    context.fillStyle = color;
    context.fillRect(margin, margin + tick, length * scale, 1);
    for (const x of [0, length * scale]) context.fillRect(margin + x, margin, 1, 2 * tick + 1);
    context.fillText(describeLength(length, 1), 2 * margin + length * scale, margin + 2 * tick);
}

// `camera` has the world's point at the centre, and pixels per metre. `impulses` may be null.
function drawPanel({canvas, replay, color}, frame, {camera, impulses, showStart}) {
    const {clientWidth: width, clientHeight: height} = canvas;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px sans-serif";
    const {scale} = camera;
    const place = (x, y) =>
        [width / 2 + (x - camera.x) * scale, height / 2 - (y - camera.y) * scale];
    const screen = {scale, place, width, height};
    const draw = (poses, style) => drawBodies(context, screen, replay.bodies, poses, style);
    draw(frame.poses, {dynamic: false, color: STATIC_COLOR, opacity: FILL_OPACITY});
    if (showStart) draw(replay.frames[0].poses, {dynamic: true, color: START_COLOR, opacity: 0});
    draw(frame.poses, {dynamic: true, color, opacity: FILL_OPACITY});
    if (impulses) drawImpulses(context, screen, frame.points, impulses);
    drawJoints(context, screen, replay, frame.poses);
    drawMarks(context, screen, replay.marks, frame);
    drawRuler(context, scale, width);
}
