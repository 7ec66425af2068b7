package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memoryguard/internal/testkit/guardtest"
)

// browser is real Chromium, which can reach nothing but the loopback address.
type browser struct {
	t   *testing.T
	ctx context.Context
	url string
}

func openBrowser(t *testing.T, g *guardtest.Guard) browser {
	t.Helper()
	var path string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" {
		t.Fatal("the console's tests need chromium on PATH")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, ctx, g.URL}
	b.do(chromedp.EmulateViewport(1360, 860))

	messages, ended := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(ended)
		for message, err := range messages {
			if text := fmt.Sprint(message); err == nil && !strings.HasPrefix(text, "debug") && !strings.Contains(text, "status of 4") {
				t.Errorf("the browser reported: %s", text)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-ended })
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b browser, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return value
}

func (b browser) open(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.url + path)) }

// until waits, across page loads, for a script to be true.
func (b browser) until(script string) {
	b.t.Helper()
	ok := false
	defer func() {
		if !ok {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
			b.t.Log(text)
		}
	}()
	guardtest.Eventually(b.t, script, func() bool {
		// It fails while one page gives way to the next.
		ok, _ = chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && !!(`+script+`)`))
		return ok
	})
}

// reach gives the keyboard's focus to an element, which fails for one that only a mouse can use.
func (b browser) reach(selector string) {
	b.t.Helper()
	if !evaluate[bool](b, fmt.Sprintf(`{ const e = document.querySelector(%q); e?.focus(); !!e && document.activeElement == e }`, selector)) {
		b.t.Fatalf("the keyboard cannot reach %s on:\n%s", selector, b.text())
	}
}

func (b browser) fill(selector, text string) {
	b.t.Helper()
	b.reach(selector)
	evaluate[bool](b, fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}

// press activates a link or a button with the Enter key, says yes to any question, and waits for the next page.
func (b browser) press(selector string) {
	b.t.Helper()
	b.reach(selector)
	evaluate[bool](b, `window.confirm = () => true, window.left = true`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.until(`!window.left`)
}

func (b browser) signIn(key string) {
	b.t.Helper()
	b.fill("[name=key]", key)
	b.press("button.primary")
}

func (b browser) text() string { return evaluate[string](b, `document.body.textContent`) }

func (b browser) shows(wanted ...string) {
	b.t.Helper()
	text := b.text()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			b.t.Fatalf("the page lacks %q:\n%s", want, strings.Join(strings.Fields(text), " "))
		}
	}
}

func photographing() bool { return os.Getenv("CONSOLE_SCREENSHOTS") != "" }

// photograph saves the page, and some in dark too, if CONSOLE_SCREENSHOTS names a folder.
func (b browser) photograph(name string) {
	b.t.Helper()
	if !photographing() {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		if theme == "dark" && !slices.Contains([]string{"overview", "walk-incident", "walk-report", "memory", "call"}, name) {
			continue
		}
		evaluate[string](b, `document.activeElement.blur(), scrollTo(0, 0), document.documentElement.dataset.theme = "`+theme+`"`)
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Getenv("CONSOLE_SCREENSHOTS"), name+"-"+theme+".png"), picture, 0o600)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
}
