/** Indents are classes, since the report's policy allows no style but this sheet. */
export const MAX_INDENT = 12;

const INDENTS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => `.d${depth} { --depth: ${depth} }`).join("\n");

export const STYLE = `
:root {
  color-scheme: light dark;
  --ground: light-dark(#fff, #101216); --panel: light-dark(#f6f7f9, #171b22); --line: light-dark(#e1e4ea, #272c36);
  --text: light-dark(#1a1e26, #e4e7ed); --muted: light-dark(#566072, #98a1b2);
  --good: light-dark(#0f6e3d, #5bd39a); --warn: light-dark(#855400, #f0bb5a); --bad: light-dark(#b81f24, #ff8585);
}
* { box-sizing: border-box; margin: 0 }
body { background: var(--ground); color: var(--text); font: 14px/1.55 Inter, system-ui, sans-serif }
main { max-width: 1040px; margin: auto; padding: 48px 24px; overflow-wrap: anywhere }
h1 { font-size: 26px; letter-spacing: -.01em }
h2 { margin: 44px 0 12px; padding-bottom: 8px; border-bottom: 1px solid var(--line); font-size: 17px }
h3 { display: flex; flex-wrap: wrap; gap: 10px; align-items: baseline; font-size: 15px }
h3 code { margin-left: auto; font-weight: 400 }
code, pre { font: 12px/1.55 "JetBrains Mono", ui-monospace, monospace }
pre { margin-top: 4px; padding: 8px 12px; border-radius: 6px; background: var(--panel); white-space: pre-wrap }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; margin: 14px 0 }
dt, .muted { color: var(--muted) }
p { margin-top: 8px }
article { margin: 14px 0; padding: 16px 20px; border: 1px solid var(--line); border-radius: 10px }
figure { margin-top: 12px; break-inside: avoid }
figcaption, td { font-size: 13px }
table { width: 100%; border-collapse: collapse }
th { color: var(--muted); font-size: 12px; font-weight: 400; text-align: left }
th, td { padding: 3px 8px; vertical-align: baseline }
td:first-child { padding-left: calc(8px + var(--depth) * 20px) }
td + td, th + th { width: 1%; color: var(--muted); font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
tr.d0 { border-top: 1px solid var(--line); background: var(--panel) }
.strong { font-weight: 600 }
.good { color: var(--good) }
.warn { color: var(--warn) }
.bad { color: var(--bad) }
.badge {
  padding: 1px 8px; border-radius: 10px; background: color-mix(in srgb, currentColor 13%, transparent);
  font-size: 12px; font-weight: 500; white-space: nowrap;
}
${INDENTS}
`;
