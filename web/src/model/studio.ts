import {
  DirectionalLight,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
  type Box3,
} from "three";
import type { Model } from "./Model";

/** A page may have only a few WebGL contexts, so the viewer and every thumbnail share one. */
let renderer: WebGLRenderer | undefined;

function sharedRenderer() {
  renderer ??= Object.assign(new WebGLRenderer({ alpha: true, antialias: true }), { toneMapping: NeutralToneMapping });
  return renderer;
}

const fieldOfView = 30;
const outlook = new Vector3(0.55, 0.4, 1).normalize();

/** Lights and a camera around a model. */
export class Studio {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(fieldOfView);

  constructor(model: Model) {
    // The key light moves with the eye, so that no side is ever dark.
    const key = new DirectionalLight(0xffffff, 2.2);
    key.position.set(-0.6, 0.8, 1);
    this.camera.add(key, key.target);
    this.scene.add(model.root, this.camera, new HemisphereLight(0xffffff, 0x6a625a, 1.7));
  }

  /** Backs away until the box is in view, and gives the point looked at. */
  frame(box: Box3) {
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const reach = radius > 0 ? radius : 1;
    this.camera.position
      .copy(center)
      .addScaledVector(outlook, (0.95 * reach) / Math.sin((fieldOfView * Math.PI) / 360));
    this.camera.lookAt(center);
    this.camera.near = reach / 50;
    this.camera.far = reach * 200;
    return center;
  }

  draw(canvas: HTMLCanvasElement) {
    const { width, height } = canvas;
    if (width === 0 || height === 0) return;
    const gl = sharedRenderer();
    if (gl.domElement.width !== width || gl.domElement.height !== height) gl.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    gl.render(this.scene, this.camera);
    const context = canvas.getContext("2d")!;
    context.globalCompositeOperation = "copy";
    context.drawImage(gl.domElement, 0, 0);
  }
}
