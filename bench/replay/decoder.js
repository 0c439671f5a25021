// Unpacks a replay of format 1 that reader.c has checked. The constants are those of format.h.
/* exported decodeReplay */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BASE = 32;
const POSE_COLUMNS = 3;
const POINT_COLUMNS = 4;
const ANGLE_UNIT = 1e-4;
const DIRECTION_UNIT = Math.PI / 180;
const LEVELS_PER_DOUBLING = 16;
const LEVEL_OF_ONE = 1024;
const PACKED_LARGEST = 2 ** 50;

// Bit operators would cut the numbers to 32 bits, which a scene far from the origin exceeds.
function applyChanges(text, values) {
    let next = 0;
    for (let at = 0; at < text.length;) {
        const skips = text[at] === ".";
        if (skips) at++;
        let number = 0;
        for (let weight = 1, digit = BASE; digit >= BASE; weight *= BASE) {
            digit = DIGITS.indexOf(text[at++]);
            number += (digit % BASE) * weight;
        }
        if (skips) next += number;
        else values[next++] += number % 2 ? -(number + 1) / 2 : number / 2;
    }
}

function column(values, index, count) {
    return values.subarray(index * count, (index + 1) * count);
}

function decodePoses(replay, values, count) {
    const {coarsening = 1} = replay; // player.c abridges a replay that is too large for its page
    const scaled = (index, unit) =>
        column(values, index, count).map((value) => value * unit * coarsening);
    return {
        x: scaled(0, replay.length_unit),
        y: scaled(1, replay.length_unit),
        angle: scaled(2, ANGLE_UNIT),
    };
}

// Four numbers for each point: its place in the world, and its impulse.
function decodePoints(replay, values, poses) {
    const count = poses.x.length;
    const points = [];
    for (let first = 0; first * count < values.length; first += POINT_COLUMNS) {
        const [x, y, levels, directions] =
            [0, 1, 2, 3].map((index) => column(values, first + index, count));
        levels.forEach((level, body) => {
            if (level === 0) return;
            const size = 2 ** ((level - LEVEL_OF_ONE) / LEVELS_PER_DOUBLING);
            const direction = directions[body] * DIRECTION_UNIT;
            points.push(poses.x[body] + x[body] * replay.anchor_unit,
                poses.y[body] + y[body] * replay.anchor_unit,
                size * Math.cos(direction), size * Math.sin(direction));
        });
    }
    return points;
}

// Without its bounds a joint is a pin. `blur` is the share of an arm, and the metres, by which the
// rounding of a pose may move an anchor.
function decodeJoint(replay, [a, b, ax, ay, bx, by, least = 0, most = 0, axis]) {
    const {length_unit: unit, coarsening = 1} = replay;
    return {
        ends: [{body: a, x: ax * unit, y: ay * unit}, {body: b, x: bx * unit, y: by * unit}],
        least: least * unit,
        most: most * unit,
        limited: most < PACKED_LARGEST,
        axis,
        blur: {share: ANGLE_UNIT * coarsening, metres: 2 * unit * coarsening},
    };
}

// The same document, with an entry for each body and with frames in metres and seconds.
function decodeReplay(replay) {
    const bodies = replay.bodies.flatMap((group) => Array(group.count).fill({
        dynamic: group.dynamic,
        shapes: [...group.shapes, ...group.rounded ?? [], ...group.links ?? []]
            .map((shape) => shape.map((value) => value * replay.length_unit)),
    }));
    const joints = (replay.joints ?? []).map((joint) => decodeJoint(replay, joint));
    const poseValues = new Float64Array(POSE_COLUMNS * bodies.length);
    const pointValues = new Float64Array(POINT_COLUMNS * replay.layers * bodies.length);
    const frames = replay.frames.map((frame) => {
        applyChanges(frame.poses, poseValues);
        applyChanges(frame.points, pointValues);
        const poses = decodePoses(replay, poseValues, bodies.length);
        const points = decodePoints(replay, pointValues, poses);
        const marks = (frame.marks ?? []).map(([x, y, depth, state]) =>
            ({x: x * replay.length_unit, y: y * replay.length_unit, depth, state}));
        return {step: frame.step, time: frame.step * replay.dt, poses, points, marks};
    });
    return {...replay, bodies, joints, frames};
}
