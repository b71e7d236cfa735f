package toolchain

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

const printBytes = `[ "$bytes" -gt 0 ] || fail "the build made nothing to measure"
echo "METRIC bytes=$((bytes))"
`

func goSize(programs []string) string {
	if len(programs) == 0 {
		return ""
	}
	return `bytes=0
for program in ` + text.Quote(programs...) + `; do
	# Paths and the commit would make the size depend on where it is built.
	go build -trimpath -buildvcs=false -o "$tmp/program" "$program" || fail "the build failed"
	[ -x "$tmp/program" ] || fail "$program is no longer a program"
	bytes=$((bytes + $(wc -c <"$tmp/program")))
done
` + printBytes
}

// Cargo names what it built, so a binary left in the cache by another version is never counted.
const cargoSize = `cargo build --release --workspace --message-format json-render-diagnostics >"$tmp/built" || fail "the build failed"
sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' "$tmp/built" >"$tmp/programs"
bytes=0
while IFS= read -r program; do
	bytes=$((bytes + $(wc -c <"$program")))
done <"$tmp/programs"
` + printBytes

func bundleSize(build string, folders []string) string {
	return build + ` >&2 || fail "the build failed"
bytes=0
for folder in ` + text.Quote(folders...) + `; do
	[ -d "$folder" ] || continue
	bytes=$((bytes + $(find "$folder" -type f ! -name '*.map' ! -name '*.tsbuildinfo' -exec cat {} + | wc -c)))
done
` + printBytes
}

var outputFolder = regexp.MustCompile(`(?i)(?:--out-?dir[= ]|\boutDir"?\s*:\s*)["']?([\w./-]+)|--outfile[= ]["']?([\w./-]+)/`)

// outputs are the folders that a build may write to. Those that hold the project's own files are not among them.
func (m manifest) outputs(script string) []string {
	folders := []string{"dist", "build", "out", "lib", ".next/static"}
	for _, name := range m.matching("tsconfig*.json", "{vite,tsup}.config.*") {
		script += "\n" + m.read(name)
	}
	for _, found := range outputFolder.FindAllStringSubmatch(script, -1) {
		folder := path.Clean(found[1] + found[2])
		if folder != "." && filepath.IsLocal(folder) && !slices.ContainsFunc(folders, func(f string) bool { return strings.HasPrefix(folder+"/", f+"/") }) {
			folders = append(folders, folder)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder != "dist" && m.hasAny(folder) })
}
