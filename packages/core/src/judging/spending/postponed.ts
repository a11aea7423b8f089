/** A call has to wait. Its job goes back to the queue, and uses no attempt. */
export class Postponed extends Error {
  override readonly name = "Postponed";
  readonly delayMs: number;
  /** True when the wait may be long, so that `drain` does not sit it out. */
  readonly held: boolean;

  constructor(why: string, delayMs: number, held = false) {
    super(why);
    this.delayMs = Math.ceil(delayMs);
    this.held = held;
  }
}
