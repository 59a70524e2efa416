// The one public page. It stands alone, because the dashboard's own files need the token.

/** The token comes in the link's fragment, which a browser sends to no server and so reaches no proxy's log. */
export const SIGN_IN_SCRIPT = `
const form = document.querySelector("form");
const problem = document.querySelector("[role=alert]");

function goOn() {
  const next = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  location.replace(next.origin === location.origin ? next.href : "/");
}

async function signIn(token) {
  try {
    const headers = { "content-type": "application/json" };
    const reply = await fetch("/login", { method: "POST", headers, body: JSON.stringify({ token }) });
    if (reply.ok) goOn();
    else problem.textContent = (await reply.json()).error;
  } catch {
    problem.textContent = "The server is not answering.";
  }
}

function followLink() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  history.replaceState(null, "", location.pathname + location.search);
  if (token) return signIn(decodeURIComponent(token));
  // A link from another site arrives without the cookie, even if the browser has one.
  fetch("/api/v1/workers").then((reply) => reply.ok && goOn());
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(form.elements.token.value);
});
addEventListener("hashchange", followLink);
followLink();
`;

export const SIGN_IN_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Loopyard</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { display: grid; place-items: center; min-height: 90vh; margin: 0 16px;
    background: light-dark(#f6f7f9, #0e1116); color: light-dark(#1a202b, #e4e8ee); }
  form, input, button { box-sizing: border-box; width: 100%; border: 1px solid light-dark(#d3d8e0, #343c49); }
  form { max-width: 380px; padding: 28px; border-radius: 10px; background: light-dark(#fff, #161a21); }
  h1 { margin: 0 0 20px; font-size: 20px; }
  label { font-weight: 600; }
  input, button { margin-top: 6px; padding: 9px 12px; border-radius: 6px; font: inherit; font-size: 16px; }
  input { background: none; }
  button { border: 0; background: #4353d9; color: #fff; font-weight: 600; cursor: pointer; }
  p { margin: 16px 0 0; font-size: 13px; color: light-dark(#596273, #98a2b3); }
  [role=alert] { margin: 6px 0; color: light-dark(#c0262d, #ff8a85); }
</style>
<form method="post">
  <h1>Sign in to Loopyard</h1>
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
  <p role="alert"></p>
  <button>Sign in</button>
  <p>The token is the server's <code>LOOPYARD_TOKEN</code>. The link that <code>loopyard run</code> prints signs you in by itself.</p>
</form>
<script>${SIGN_IN_SCRIPT}</script>
</html>
`;
