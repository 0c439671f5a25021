// The controls of each player on the page: one clock and one camera for all of its panels.
/* global decodeReplay, drawPanel, roundDown */

const ZOOM_STEP = 2;
const WHEEL_PIXELS_PER_STEP = 100;
const LEAST_ZOOM = 1 / 256;
const MOST_PIXELS_PER_UNIT = 10; // closer, one would see only the rounding of the poses
const CLOSE_UP_ZOOM = 4;
const TYPICAL_BAR = {shortest: 6, longest: 80}; // pixels
const MILLISECONDS_PER_SECOND = 1000;

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const last = (list) => list[list.length - 1];

// Of two middle values, the one farther in `direction`.
function median(values, direction = 1) {
    return [...values].sort((a, b) => direction * (a - b))[Math.floor(values.length / 2)];
}

function readPanel(figure) {
    return {
        canvas: figure.querySelector("canvas"),
        note: figure.querySelector(".player-note"),
        color: figure.dataset.color,
        replay: decodeReplay(JSON.parse(figure.querySelector("script").textContent)),
    };
}

// The last frame that is not after `time`.
function frameAt(frames, time) {
    return frames.reduce((found, frame) => frame.time <= time ? frame : found);
}

// A run that diverged has a last frame of its own, at which the others have none.
function noteOn(replay, frame, time) {
    const notes = replay.has_contacts ? [] : ["this engine shows no impulses"];
    if (replay.diverged && frame === last(replay.frames)) {
        notes.push(`diverged after step ${frame.step}`);
    } else if (frame.time !== time) {
        notes.push(`at step ${frame.step}`);
    }
    return notes.join("; ");
}

class Player {
    constructor(root) {
        this.find = (selector) => root.querySelector(selector);
        this.panels = [...root.querySelectorAll(".player-panel")].map(readPanel);
        this.slider = this.find("input[type=range]");
        this.impulseSwitch = this.find("input[type=checkbox]");
        this.impulseColor = getComputedStyle(root).getPropertyValue("--player-impulse");
        this.animation = null;
        this.measure(this.panels.map((panel) => panel.replay));
        this.slider.max = this.moments.length - 1;
        this.listen();
        this.fit();
        new ResizeObserver(() => this.draw()).observe(this.panels[0].canvas);
    }

    // Medians keep one solver that explodes from shrinking the picture for all.
    measure(replays) {
        const frames = replays.flatMap((replay) => replay.frames);
        this.moments = [...new Map(frames.map((frame) => [frame.time, frame])).values()]
            .sort((a, b) => a.time - b.time);
        this.view = [-1, -1, 1, 1].map((outward, side) =>
            median(replays.map((replay) => replay.view[side]), outward));
        this.typicalSize = median(replays.map((replay) => replay.typical_size));
        this.typicalImpulse =
            median(replays.map((replay) => replay.typical_impulse).filter(Boolean));
        this.closestScale = MOST_PIXELS_PER_UNIT / replays[0].length_unit;
    }

    listen() {
        const onClick = (selector, act) => this.find(selector).addEventListener("click", act);
        onClick(".player-play", () => this.animation === null ? this.play() : this.pause());
        onClick(".player-in", () => this.zoomBy(ZOOM_STEP));
        onClick(".player-out", () => this.zoomBy(1 / ZOOM_STEP));
        onClick(".player-fit", () => this.fit());
        this.impulseSwitch.addEventListener("change", () => this.draw());
        this.slider.addEventListener("input", () => {
            this.pause();
            this.draw();
        });
        for (const {canvas} of this.panels) this.listenToPointer(canvas);
    }

    // The wheel alone is left to scroll the page.
    listenToPointer(canvas) {
        const zoomAt = (event, factor) => this.zoomBy(factor,
            event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
        canvas.addEventListener("dblclick", (event) => zoomAt(event, ZOOM_STEP));
        canvas.addEventListener("wheel", (event) => {
            if (!event.ctrlKey && !event.metaKey) return;
            event.preventDefault();
            zoomAt(event, ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_PER_STEP));
        }, {passive: false});
        canvas.addEventListener("pointerdown",
            (event) => canvas.setPointerCapture(event.pointerId));
        canvas.addEventListener("pointermove", (event) => {
            if (!canvas.hasPointerCapture(event.pointerId)) return;
            this.pan(-event.movementX, -event.movementY);
            this.draw();
        });
    }

    // Pixels per metre at which the view fills a panel. A hidden panel has no size.
    fittedScale() {
        const [left, bottom, right, top] = this.view;
        const {clientWidth, clientHeight} = this.panels[0].canvas;
        return Math.min((clientWidth || 1) / (right - left), (clientHeight || 1) / (top - bottom));
    }

    scale() {
        return this.zoom * this.fittedScale();
    }

    fit() {
        const [left, bottom, right, top] = this.view;
        this.center = {x: (left + right) / 2, y: (bottom + top) / 2};
        this.zoom = 1;
        this.draw();
    }

    pan(pixelsRight, pixelsDown) {
        this.center.x += pixelsRight / this.scale();
        this.center.y -= pixelsDown / this.scale();
    }

    // The point that many pixels from a panel's centre stays where it is.
    zoomBy(factor, pixelsRight = 0, pixelsDown = 0) {
        this.pan(pixelsRight, pixelsDown);
        this.zoom = clamp(this.zoom * factor, LEAST_ZOOM, this.closestScale / this.fittedScale());
        this.pan(-pixelsRight, -pixelsDown);
        this.draw();
    }

    // Plays in real time, and from the start if it is at the end.
    play() {
        const position = this.slider.value === this.slider.max ? 0 : this.slider.valueAsNumber;
        const seconds = () => performance.now() / MILLISECONDS_PER_SECOND;
        const origin = seconds() - this.moments[position].time;
        const advance = () => {
            const reached = this.moments.indexOf(frameAt(this.moments, seconds() - origin));
            this.animation = requestAnimationFrame(advance);
            if (reached === this.moments.length - 1) this.pause();
            if (reached === this.slider.valueAsNumber) return;
            this.slider.value = reached;
            this.draw();
        };
        this.find(".player-play").textContent = "Pause";
        advance();
    }

    pause() {
        cancelAnimationFrame(this.animation);
        this.animation = null;
        this.find(".player-play").textContent = "Play";
    }

    // A typical impulse is drawn as long as a typical body is wide.
    impulseStyle() {
        if (!this.typicalImpulse || !this.impulseSwitch.checked) return null;
        const pixels =
            clamp(this.typicalSize * this.scale(), TYPICAL_BAR.shortest, TYPICAL_BAR.longest);
        return {color: this.impulseColor, pixelsPerImpulse: pixels / this.typicalImpulse};
    }

    drawLegend(impulses) {
        this.find(".player-legend").style.visibility = impulses ? "visible" : "hidden";
        if (!impulses) return;
        const impulse = roundDown(TYPICAL_BAR.longest / impulses.pixelsPerImpulse);
        this.find(".player-bar").style.width = `${impulse * impulses.pixelsPerImpulse}px`;
        this.find(".player-impulse").textContent = `${impulse} N·s`;
    }

    draw() {
        const {time, step} = this.moments[this.slider.valueAsNumber];
        const look = {
            camera: {...this.center, scale: this.scale()},
            impulses: this.impulseStyle(),
            showStart: this.zoom >= CLOSE_UP_ZOOM,
        };
        for (const panel of this.panels) {
            const frame = frameAt(panel.replay.frames, time);
            drawPanel(panel, frame, look);
            panel.note.textContent = noteOn(panel.replay, frame, time);
        }
        this.drawLegend(look.impulses);
        this.find(".player-time").textContent = `${Number(time.toPrecision(4))} s, step ${step}`;
    }
}

document.querySelectorAll(".player").forEach((root) => new Player(root));
