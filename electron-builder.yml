appId: app.turnscope.desktop
productName: Turnscope
icon: renderer/icon.svg
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null
directories:
  output: release
files:
  - dist/**
  # Bytecode suits only the Node that made it.
  - "!dist/node/*.compiled"
  - "!node_modules/better-sqlite3/{deps,src}"
  - "!node_modules/node-addon-api"
extraResources:
  - LICENSE
  - from: dist/THIRD-PARTY-LICENSES.md
    to: THIRD-PARTY-LICENSES.md
# The native libraries ship Node-API binaries. npm fetches xxhash's for this processor only, so build for no other.
npmRebuild: false
# The system loads the one and SQLite opens the other, and neither can see into an archive.
asarUnpack:
  - "**/*.node"
  - dist/demo/**
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
# Windows and Linux may make the app the default for whatever is named here, so .json and .db are not.
fileAssociations:
  - {
      ext: jsonl,
      name: Turnscope.jsonl,
      description: JSON Lines,
      mimeType: application/jsonl,
      role: Viewer,
      rank: Alternate,
    }
  - {
      ext: ndjson,
      name: Turnscope.ndjson,
      description: JSON Lines,
      mimeType: application/x-ndjson,
      role: Viewer,
      rank: Alternate,
    }
linux:
  target: [AppImage, deb]
  # "turnscope" is the command.
  executableName: turnscope-app
  # Paths rather than URLs.
  executableArgs: ["%F"]
  syncDesktopName: true
  category: Development
  maintainer: Turnscope
  mimeTypes: [text/x-log]
mac:
  target: dmg
  category: public.app-category.developer-tools
  fileAssociations:
    - { ext: [log, json, db, sqlite], name: Log or database, role: Viewer, rank: Alternate }
win:
  target: nsis
