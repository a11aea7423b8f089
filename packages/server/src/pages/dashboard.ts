import { hash, icon, script, styles } from "#dashboard";

const ASSETS = new Map([
  [`${hash}.js`, { type: "text/javascript", body: script }],
  [`${hash}.css`, { type: "text/css", body: styles }],
  [`${hash}.svg`, { type: "image/svg+xml", body: icon }],
]);

// A link that is only a query keeps the page's own path. So it works with or without a trailing
// slash, and behind a proxy that hides the real path from this server.
const SHELL = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Spotcheck</title>
<link rel="icon" href="?asset=${hash}.svg">
<link rel="stylesheet" href="?asset=${hash}.css">
<script type="module" src="?asset=${hash}.js"></script>
</head>
<body><noscript>The Spotcheck dashboard needs JavaScript.</noscript></body>
</html>
`;

/** The dashboard's page or one of its assets. None holds any data. */
export function dashboardResponse(request: Request): Response {
  const asset = ASSETS.get(new URL(request.url).searchParams.get("asset") ?? "");
  return new Response(asset?.body ?? SHELL, {
    headers: {
      "Content-Type": `${asset?.type ?? "text/html"}; charset=utf-8`,
      "Cache-Control": asset ? "private, max-age=31536000, immutable" : "no-store",
    },
  });
}
