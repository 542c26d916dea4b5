appId: app.turnscope.desktop
productName: Turnscope
directories:
  output: release
files:
  - dist/**
# better-sqlite3 ships Node-API binaries for every platform.
npmRebuild: false
# Worker threads, SQLite and the demo's database need real files.
asar: false
linux:
  target: dir
  category: Development
mac:
  target: dir
win:
  target: dir
