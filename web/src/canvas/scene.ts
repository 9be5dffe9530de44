import type { Card } from "../model/card";
import type { Camera } from "../model/layout/camera";
import type { Size } from "../model/layout/geometry";
import type { Palette } from "./palette";

/** All that one frame is painted from. */
export interface Scene {
  cards: readonly Card[];
  camera: Camera;
  screen: Size;
  colours: Palette;
  /** These are in the DOM, above the painting. */
  mounted: ReadonlySet<Card>;
  /** Outlined, like the current card and those chosen for a synthesis. */
  picked: ReadonlySet<Card>;
  /** Cards whose edge stands out. */
  lit: readonly Card[];
}
