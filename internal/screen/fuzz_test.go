package screen

import (
	"io"
	"strings"
	"testing"
)

// What follows a line cannot excuse it, and what comes before it cannot hide it.
func FuzzCommand(f *testing.F) {
	f.Add(`x=$(echo a); for f in {a,b}*; do env -i sh -c "cat $f | xargs -n1 echo" > ${x:-/dev/null}; done`)
	f.Fuzz(func(t *testing.T, line string) {
		Command(line)
		if len(Command("rm -rf /\n"+line)) == 0 {
			t.Error("it is allowed")
		}
	})
}

func FuzzRedactor(f *testing.F) {
	f.Add("password = 'k7Qm2zW9pLx4' Bearer ", "\n-----BEGIN PRIVATE KEY-----", 3)
	f.Fuzz(func(t *testing.T, before, after string, cut int) {
		const secret = "open sesame"
		all, r := before+secret+after, NewRedactor([]string{secret})
		var out strings.Builder
		w := r.Writer(&out)
		cut = min(max(cut, 0), len(all))
		_, _ = io.WriteString(w, all[:cut])
		_, _ = io.WriteString(w, all[cut:])
		if err := w.Close(); err != nil || strings.Contains(out.String()+r.String(Mask(all)), secret) {
			t.Errorf("it shows %q, %v", out.String(), err)
		}
	})
}
