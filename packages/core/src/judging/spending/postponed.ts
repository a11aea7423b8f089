/** A call has to wait. Its job goes back to the queue, and uses no attempt. */
export class Postponed extends Error {
  override readonly name = "Postponed";
  readonly delayMs: number;
  /** True when the wait may be long, so that `drain` does not sit it out. */
  readonly held: boolean;
  /** True when the reply is on its way, so that no other model need be asked. */
  readonly forBatch: boolean;

  static forBatch(delayMs: number): Postponed {
    return new Postponed("The call is in a batch.", delayMs, true, true);
  }

  constructor(why: string, delayMs: number, held = false, forBatch = false) {
    super(why);
    this.delayMs = Math.ceil(delayMs);
    this.held = held;
    this.forBatch = forBatch;
  }
}
