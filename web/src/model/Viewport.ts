import { GridHelper, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Model } from "./Model";
import { Studio } from "./studio";

const keyTurn = Math.PI / 16;
const keyZoom = 0.8;

/** A model on a canvas, turned by the pointer or the keys. It draws only when something has changed. */
export class Viewport {
  private readonly studio: Studio;
  private readonly controls: OrbitControls;
  private readonly floor = new GridHelper(20, 20, 0x888888, 0x888888);
  /** Where the model last stood, and how far it may stray before the camera goes with it. */
  private readonly leash = { post: new Vector3(), length: 0 };
  private frameRequest = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly model: Model,
    private readonly onError: (error: unknown) => void,
  ) {
    this.studio = new Studio(model);
    this.studio.scene.add(this.floor);
    Object.assign(this.floor.material, { transparent: true, opacity: 0.25, depthWrite: false });
    this.controls = new OrbitControls(this.studio.camera, canvas);
    this.controls.addEventListener("change", () => this.redraw());
    this.fit();
  }

  fit() {
    const box = this.model.bounds();
    const span = box.getSize(new Vector3()).length() || 1;
    // Squares are a power of ten of a metre.
    this.floor.scale.setScalar(10 ** Math.round(Math.log10(span / 8)));
    this.floor.position.y = Math.min(box.min.y, 0) - span / 500;
    this.controls.target.copy(this.studio.frame(box));
    this.leash.post = this.model.hasMesh ? this.model.rig.restFooting.clone() : this.model.rig.footing();
    this.leash.length = span / 6;
    this.follow();
  }

  /** Keeps a clip that travels in view. */
  follow() {
    const stray = this.model.rig.footing().sub(this.leash.post);
    stray.setLength(Math.max(stray.length() - this.leash.length, 0));
    for (const point of [this.leash.post, this.controls.target, this.studio.camera.position]) point.add(stray);
    this.controls.update();
    this.redraw();
  }

  /** So that saving a model doesn't lose the view of it. */
  lookAs({ controls, studio, leash }: Viewport) {
    this.leash.post.copy(leash.post);
    this.controls.target.copy(controls.target);
    this.studio.camera.position.copy(studio.camera.position);
    this.controls.update();
  }

  /** Says whether the key was one of its own. */
  press(key: string) {
    const { camera } = this.studio;
    const { target } = this.controls;
    if (key === "ArrowLeft" || key === "ArrowRight") this.controls.rotateLeft(key === "ArrowLeft" ? keyTurn : -keyTurn);
    else if (key === "ArrowUp" || key === "ArrowDown") this.controls.rotateUp(key === "ArrowUp" ? keyTurn : -keyTurn);
    else if (key === "+" || key === "=" || key === "-")
      camera.position.lerpVectors(target, camera.position.clone(), key === "-" ? 1 / keyZoom : keyZoom);
    else if (key === "0") this.fit();
    else return false;
    this.controls.update();
    return true;
  }

  redraw() {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) =>
        Math.round(side * devicePixelRatio),
      );
      if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
      try {
        this.studio.draw(this.canvas);
      } catch (error) {
        this.onError(error);
      }
    });
  }

  dispose() {
    cancelAnimationFrame(this.frameRequest);
    for (const resource of [this.controls, this.floor, this.model]) resource.dispose();
  }
}
