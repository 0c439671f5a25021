// The controls of each player on the page: one clock and one camera for the panels of a scene.
/* global decodeReplay, drawPanel, roundDown, unpack */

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

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

// A panel as the page has it: `scene`, `title`, `color`, `packed`, and maybe `collapse`, `mishap`.
function readPanel(figure) {
    const [canvas, jump, note] =
        ["canvas", "button", ".player-note"].map((selector) => figure.querySelector(selector));
    const title = figure.querySelector(".player-title").textContent;
    return {...figure.dataset, title, figure, canvas, jump, note};
}

// A record's clock adds up its steps, so it is rounded to the time that a frame would have.
async function unpackPanel(panel) {
    const replay = decodeReplay(await (await unpack(panel.packed)).json());
    return {...panel, replay, collapseTime: Math.round(panel.collapse / replay.dt) * replay.dt};
}

function describeScene(scene, panels) {
    const fallen = panels.filter((panel) => panel.collapse).length;
    return fallen ? `${scene} (${fallen} of ${panels.length} collapsed)` : scene;
}

function describeCollapse({collapseTime}, time) {
    const verb = time >= collapseTime ? "collapsed" : "collapses";
    return `${verb} at ${Number(collapseTime.toPrecision(3))} s`;
}

// The last frame that is not after `time`.
function frameAt(frames, time) {
    return frames.reduce((found, frame) => frame.time <= time ? frame : found);
}

// A run that diverged has a last frame of its own, at which the others have none.
function noteOn({replay, mishap}, frame, time) {
    const notes = mishap ? [`status: ${mishap}`] : [];
    if (!replay.has_contacts) notes.push("this engine shows no impulses");
    if (replay.diverged && frame === last(replay.frames)) {
        notes.push(`diverged after step ${frame.step}`);
    } else if (frame.time !== time) {
        notes.push(`at step ${frame.step}`);
    }
    return notes.join("; ");
}

class Player {
    constructor(root) {
        this.root = root;
        this.find = (selector) => root.querySelector(selector);
        this.all = [...root.querySelectorAll(".player-panel")].map(readPanel);
        this.panels = []; // of the scene shown, unpacked
        this.unticked = new Set(); // titles
        this.scenes = this.find("select");
        this.slider = this.find("input[type=range]");
        this.impulseSwitch = this.find(".player-controls input[type=checkbox]");
        this.impulseColor = getComputedStyle(root).getPropertyValue("--player-impulse");
        this.animation = null;
        for (const scene of new Set(this.all.map((panel) => panel.scene))) {
            this.scenes.add(new Option(describeScene(scene, this.panelsOf(scene)), scene));
        }
        this.scenes.value = root.dataset.opening;
        this.showScene().then(() => this.listen());
    }

    panelsOf(scene) {
        return this.all.filter((panel) => panel.scene === scene);
    }

    // A scene with a collapse opens at its end, so that a glance or a printed page shows it.
    async showScene() {
        const scene = this.scenes.value;
        this.root.setAttribute("aria-busy", true);
        const panels = await Promise.all(this.panelsOf(scene).map(unpackPanel));
        if (scene !== this.scenes.value) return;
        this.pause();
        this.panels = panels;
        this.measure(panels.map((panel) => panel.replay));
        this.impulseSwitch.disabled = !this.typicalImpulse;
        this.slider.max = this.moments.length - 1;
        this.slider.value = panels.some((panel) => panel.collapse) ? this.slider.max : 0;
        const titles = [...new Set(panels.map((panel) => panel.title))];
        this.find(".player-solvers").replaceChildren(...titles.map((title) => this.tick(title)));
        for (const panel of panels) panel.jump.onclick = () => this.jumpTo(panel);
        this.showTicked();
        this.fit();
        this.root.setAttribute("aria-busy", false);
    }

    tick(title) {
        const checked = !this.unticked.has(title);
        const onchange = ({target}) => {
            this.unticked[target.checked ? "delete" : "add"](title);
            this.showTicked();
            this.draw();
        };
        const box = element("input", {type: "checkbox", checked, onchange});
        return element("label", {}, box, ` ${title}`);
    }

    showTicked() {
        this.shown = this.panels.filter((panel) => !this.unticked.has(panel.title));
        for (const {figure} of this.all) {
            figure.hidden = !this.shown.some((panel) => panel.figure === figure);
        }
        const fallen = this.shown.filter((panel) => panel.collapse);
        this.find(".player-marks").replaceChildren(...fallen.map((panel) => this.mark(panel)));
    }

    // The slider's first position at which the panel has collapsed.
    collapsePosition({collapseTime}) {
        const before = this.moments.filter((moment) => moment.time < collapseTime).length;
        return Math.min(before, this.moments.length - 1);
    }

    mark(panel) {
        const title = `${panel.title} ${describeCollapse(panel, 0)}`;
        const onclick = () => this.jumpTo(panel);
        const mark = element("button", {type: "button", title, ariaLabel: title, onclick}, "▲");
        mark.style.left = `${100 * this.collapsePosition(panel) / this.slider.max}%`;
        mark.style.color = panel.color;
        return mark;
    }

    jumpTo(panel) {
        this.pause();
        this.slider.value = this.collapsePosition(panel);
        this.draw();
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
        this.scenes.addEventListener("change", () => this.showScene());
        for (const {canvas} of this.all) this.listenToPointer(canvas);
        new ResizeObserver(() => this.draw()).observe(this.root);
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
        const {clientWidth, clientHeight} = (this.shown[0] || this.panels[0]).canvas;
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
        for (const panel of this.shown) {
            const frame = frameAt(panel.replay.frames, time);
            drawPanel(panel, frame, look);
            panel.note.textContent = noteOn(panel, frame, time);
            panel.jump.textContent = panel.collapse ? describeCollapse(panel, time) : "";
            panel.figure.classList.toggle("player-collapsed", time >= panel.collapseTime);
        }
        this.drawLegend(look.impulses);
        this.find(".player-time").textContent = `${Number(time.toPrecision(4))} s, step ${step}`;
    }
}

document.querySelectorAll(".player").forEach((root) => new Player(root));
