import type { VNode } from "preact";
import { get, setToken } from "../api.js";
import { useAction } from "../hooks.js";
import { Brand } from "../parts/brand.js";
import { Form } from "../parts/form.js";

export function SignIn({ onDone }: { onDone(): void }): VNode {
  const action = useAction();
  async function signIn({ token = "" }: Record<string, string>): Promise<void> {
    setToken(token.trim());
    await get("session");
    onDone();
  }
  return (
    <main class="sign-in">
      <Brand />
      <Form class="card stack" action={action} onSubmit={signIn}>
        <h1>Enter the access token</h1>
        <p class="muted">
          It is the value of <code>SPOTCHECK_TOKEN</code> on the server. This tab keeps it until you
          close it.
        </p>
        <label>
          Token
          <input name="token" type="password" pattern="\s*[!-~]+\s*" required autofocus />
        </label>
        <button type="submit" class="primary">
          Open the dashboard
        </button>
      </Form>
    </main>
  );
}
