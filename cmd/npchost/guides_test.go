package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

var (
	tutorialBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	tutorialHash  = regexp.MustCompile(`\b[0-9a-f]{16}\b`)
	tutorialCount = regexp.MustCompile(`\s*[\d.]+`)
)

// tutorialReader does what a guide says, in the current folder.
type tutorialReader struct {
	*testing.T
	watching *liveRun
	// hashes pairs each hash on the page with this release's.
	hashes map[string]string
}

func TestTheModdingGuide(t *testing.T) {
	skipIfShort(t)
	followGuide(t, "modding.md", "sentry.zip")
}

func TestTheDesignersGuide(t *testing.T) { followGuide(t, "designing.md", "town/smith.lua") }

func TestTheVettingGuide(t *testing.T) {
	skipIfShort(t)
	followGuide(t, "vetting.md", "queue.html")
}

// followGuide does each block of a page in an empty folder, which must then hold the last file.
func followGuide(t *testing.T, name, lastFile string) {
	page := readPage(t, "docs/"+name)
	t.Chdir(t.TempDir())
	r := tutorialReader{T: t, hashes: map[string]string{}}
	for _, block := range tutorialBlock.FindAllStringSubmatch(page, -1) {
		first, rest, _ := strings.Cut(block[2], "\n")
		_, file, _ := strings.Cut(first, " ")
		switch block[1] {
		case "console":
			r.console(block[2])
		case "diff":
			r.edit(file, rest)
		case "lua", "toml": // the first line is a comment that names the file
			writeFiles(t, ".", map[string]string{file: block[2]})
		default:
			t.Fatalf("nothing runs this block:\n%s", block[0])
		}
	}
	if _, err := os.Stat(lastFile); err != nil || r.watching != nil {
		t.Errorf("the guide did not reach its end: %v", err)
	}
}

// edit replaces the lines marked - with those marked +, or with none appends them.
func (r *tutorialReader) edit(file, diff string) {
	sides := map[byte]string{}
	for line := range strings.Lines(diff) {
		sides[line[0]] += line[1:]
	}
	text := scaffoldText(r.T, file)
	switch old := sides['-']; {
	case old == "":
		text += sides['+']
	case strings.Count(text, old) == 1:
		text = strings.Replace(text, old, sides['+'], 1)
	default:
		r.Fatalf("%s does not hold this once:\n%s", file, old)
	}
	writeFiles(r.T, ".", map[string]string{file: text})
}

func (r *tutorialReader) console(block string) {
	if r.watching != nil {
		r.follow(block)
		return
	}
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		if words := strings.Fields(command); strings.HasSuffix(command, "--watch") {
			r.watching = startLive(r.T, words[1:]...)
			r.follow(shown)
		} else {
			r.compare(command, r.run(words), shown)
		}
	}
}

func (r *tutorialReader) run(words []string) string {
	if words[0] == "npchost" {
		var output bytes.Buffer
		execute(r.Context(), words[1:], strings.NewReader(""), &output, &output)
		return strings.ReplaceAll(output.String(), string(os.PathSeparator), "/")
	}
	output, err := exec.CommandContext(r.Context(), testenv.Tool(r, words[0]), words[1:]...).CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", words, err, output)
	}
	return string(output)
}

// follow waits for each line of a live run. Its times and counts depend on when the file is saved.
func (r *tutorialReader) follow(shown string) {
	for line := range strings.Lines(shown) {
		switch line = strings.TrimSuffix(line, "\n"); line {
		case "...":
		case "^C":
			r.watching.stop()
			if status := <-r.watching.status; status != 0 {
				r.Errorf("--watch ended with status %d", status)
			}
			r.watching = nil
		default:
			words := tutorialCount.Split(line, -1)
			if got := r.watching.await(words[1]); tutorialCount.ReplaceAllString(got, "") != strings.Join(words, "") {
				r.Fatalf("the page shows\n%s\nand the run printed\n%s", line, got)
			}
		}
	}
}

func (r *tutorialReader) compare(command, output, shown string) {
	pattern := "^"
	for line := range strings.Lines(shown) {
		if line = strings.TrimSuffix(line, "\n"); line == "..." {
			pattern += `(?:.*\n)*`
		} else if start, isCut := strings.CutSuffix(line, " ..."); isCut {
			pattern += regexp.QuoteMeta(start) + ` .*\n`
		} else {
			pattern += tutorialHash.ReplaceAllString(regexp.QuoteMeta(line), `(\w{16})`) + `\n`
		}
	}
	match := regexp.MustCompile(pattern + "$").FindStringSubmatch(output)
	if match == nil {
		r.Fatalf("$ %s\nthe page shows\n%s\nand it printed\n%s", command, shown, output)
	}
	for i, hash := range tutorialHash.FindAllString(shown, -1) {
		if earlier, seen := r.hashes[hash]; seen && earlier != match[i+1] {
			r.Errorf("$ %s\nthe page shows the same hash for %s and %s", command, earlier, match[i+1])
		}
		r.hashes[hash] = match[i+1]
	}
}

// The guide's first Go block is its imports, and the rest are the body of main.
func TestTheEmbeddingGuide(t *testing.T) {
	var code []string
	for _, block := range tutorialBlock.FindAllStringSubmatch(readPage(t, "docs/embedding.md"), -1) {
		if block[1] == "go" {
			code = append(code, block[2])
		}
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"main.go": "package main\n" + code[0] + "func main() {\n" + strings.Join(code[1:], "") + "}"})
	if out, want := goTool(t, nil, "run", filepath.Join(dir, "main.go")), firstBlock(t, "docs/embedding.md", "text"); out != want {
		t.Errorf("the page shows\n%s\nand it printed\n%s", want, out)
	}
}

func TestTheExampleModPasses(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	scaffoldPasses(t, "../../examples/mods/braver")
}
