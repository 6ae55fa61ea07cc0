#!/bin/sh
# Adds Markerbench to this user's applications menu. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$here/markerbench.xml" "$data/mime/packages"
cp "$here/markerbench.svg" "$data/icons/hicolor/scalable/apps"
{
  grep -v '^Exec=' "$here/markerbench.desktop"
  printf 'Exec="%s/markerbench" %%F\n' "$here"
} >"$data/applications/markerbench.desktop"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "Markerbench is now in your applications menu."
