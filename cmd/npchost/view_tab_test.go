package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/npchost/npchost/abi/testenv"
)

// startChromium starts a browser that lasts as long as the test.
func startChromium(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("it drives a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute),
	)
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is the viewer in a browser. Anything in its console fails the test, but for the
// browser's own notes on a cut socket, refused markup and a used ticket, which the tests provoke.
type tab struct {
	*testing.T
	ctx   context.Context
	close func()
}

// spies runs before the page. It notes the text that canvases draw, and the sockets. While
// window.hidden is set the page gets no frames, as in a hidden tab.
const spies = `
window.drawn = new Set();
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  if (this.canvas.id === "map") drawn.add(text);
  fillText.call(this, text, ...rest);
};
window.WebSocket = class extends WebSocket {
  constructor(url) { super(window.cut ? url + "x" : url); window.socket = this; }
};
const { requestAnimationFrame: nextFrame } = window;
window.requestAnimationFrame = (draw) => nextFrame((now) => (window.hidden ? requestAnimationFrame(draw) : draw(now)));
window.box = (name) => document.querySelector("#settings [name=" + name + "]:not([type=range])");
window.text = (selector) => document.querySelector(selector).textContent;`

func openTab(browser context.Context, t *testing.T, url string) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	b, console, done := tab{t, ctx, closeTab}, chromedp.Console(ctx), make(chan struct{})
	provoked := regexp.MustCompile(`WebSocket connection|TrustedHTML|status of 401|ERR_CONNECTION_`)
	go func() {
		defer close(done)
		for message, err := range console {
			if err != nil {
				return
			}
			if !provoked.MatchString(message.Text) || message.IsException() {
				t.Errorf("console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-done
	})
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: spies})
	b.must(err)
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(url))
	b.attach()
	return b
}

// attach gives conditions the exports of some of the page's modules, and waits for the world.
func (b tab) attach() {
	b.Helper()
	b.eval(`Promise.all(["store", "camera", "driver"].map((name) => import("/" + name + ".js"))).then((all) => void Object.assign(window, ...all))`)
	b.await(`store.level && store.tick > 0`)
}

func (b tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	b.must(chromedp.Do(ctx, steps...))
}

func (b tab) eval(script string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("Promise.resolve(%s).then(String)", script), chromedp.EvalAwaitPromise))
	b.must(err)
	return result
}

func (b tab) await(condition string) {
	b.Helper()
	for giveUp := time.Now().Add(time.Minute); b.eval("Boolean("+condition+")") != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			b.Fatalf("never true: %s\nthe page has:\n%s", condition, b.eval("document.body.innerText"))
		}
	}
}

func (b tab) awaitText(selector, want string) {
	b.Helper()
	b.await(fmt.Sprintf("text(%q).includes(%q)", selector, want))
}

// expect compares what some JavaScript gives now.
func (b tab) expect(script, want string) {
	b.Helper()
	if got := b.eval(script); got != want {
		b.Errorf("%s\n got %s\nwant %s", script, got, want)
	}
}

func (b tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// typeIn replaces what a box holds, which is given as JavaScript.
func (b tab) typeIn(box, keys string) {
	b.Helper()
	b.await(box)
	b.eval(fmt.Sprintf("((box) => [box.focus(), box.select()])(%s)", box))
	b.press(keys)
}

func (b tab) tune(name, value string) {
	b.Helper()
	b.typeIn(fmt.Sprintf("box(%q)", name), value+kb.Enter)
	b.awaitText("#toml", name+" = "+value)
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// clickButton clicks the button of a notice.
func (b tab) clickButton(label string) {
	b.Helper()
	button := fmt.Sprintf(`[...document.querySelectorAll(".notice button")].find((button) => button.textContent === %q)`, label)
	b.await(button)
	b.eval(button + ".click()")
}

// placeIn takes offsets from an element's corner, which are JavaScript.
func (b tab) placeIn(id, left, top string) (x, y float64) {
	b.Helper()
	_, err := fmt.Sscanf(b.eval(fmt.Sprintf("(({x, y, width, height}) => [x + %s, y + %s])(document.getElementById(%q).getBoundingClientRect())", left, top, id)), "%g,%g", &x, &y)
	b.must(err)
	return x, y
}

func (b tab) clickIn(id, left, top string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.placeIn(id, left, top)))
}

// mouse presses, moves or releases the left button.
func (b tab) mouse(kind input.DispatchMouseEventType, x, y float64) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: x, Y: y, Button: "left", ClickCount: 1})
	b.must(err)
}

func (b tab) clickPlace(x, z float64) {
	b.Helper()
	b.clickIn("map", fmt.Sprintf("screenX(%g)", x), fmt.Sprintf("screenY(%g)", z))
}

// hold keeps a letter's key down until a condition is true.
func (b tab) hold(letter, until string) {
	b.Helper()
	key := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: letter, Code: "Key" + strings.ToUpper(letter)}
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, key)
	b.must(err)
	b.await(until)
	key.Type = input.DispatchKeyEventTypeKeyUp
	_, err = chromedp.Call(b.ctx, input.DispatchKeyEvent, key)
	b.must(err)
}

// pause stops the clock, and waits for the last frame to come.
func (b tab) pause() {
	b.Helper()
	b.click("#step")
	b.settle()
}

// settle waits until the page has had the answers to all that it has been made to ask, and has drawn them.
func (b tab) settle() {
	b.Helper()
	b.eval(`import("/link.js").then(async ({ ask }) => {
  for (let i = 0; i < 3; i++) await ask("hash").catch(() => {}).then(() => new Promise(requestAnimationFrame));
})`)
}

// seek pauses on a tick.
func (b tab) seek(tick int) {
	b.Helper()
	b.eval(fmt.Sprintf("seek(%d)", tick))
	b.await(fmt.Sprintf("store.tick === %d", tick))
}

// playTo plays fast, and pauses on a tick.
func (b tab) playTo(tick int) {
	b.Helper()
	b.eval("(store.speed = 16, setPlaying(true))")
	b.await(fmt.Sprintf("store.tick >= %d", tick))
	b.eval("(store.speed = 1, setPlaying(false))")
	b.settle()
	b.seek(tick)
}

// scrubTo clicks the timeline at a time.
func (b tab) scrubTo(seconds float64) {
	b.Helper()
	b.clickIn("timeline", b.eval(fmt.Sprintf(`import("/timeline.js").then((t) => t.leftOf(%g * store.rate))`, seconds)), "12")
	b.await(fmt.Sprintf("!store.playing && Math.abs(store.tick / store.rate - %g) < 0.1", seconds))
}
