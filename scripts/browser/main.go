// Command browser opens report pages in Chromium, at the widths of a phone and
// of two laptops, and prints what a reader could not see or look up. It exits
// with status 1 if there is any such thing. problems.js has the rules.
//
//	go run ./scripts/browser [-bundled] [-screenshots DIR] PAGE...
package main

import (
	"context"
	_ "embed" // the rules
	"flag"
	"fmt"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

//go:embed problems.js
var findProblems string

var (
	screenshots = flag.String("screenshots", "", "also save a picture of each page in this `folder`")
	bundled     = flag.Bool("bundled", false, "no name is a user's own, so each strategy, learner and so on must be explained")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: browser [-bundled] [-screenshots DIR] PAGE...")
	}
	problems, err := checkAll(flag.Args())
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	if len(problems) > 0 {
		fmt.Println(strings.Join(problems, "\n"))
		os.Exit(1)
	}
}

func checkAll(pages []string) (problems []string, err error) {
	ctx, stop := context.WithTimeout(context.Background(), 20*time.Minute)
	defer stop()
	// The pages are local files, so Chromium gets no network. For root alone, chromedp adds --no-sandbox.
	ctx, quit := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	defer quit()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	for _, page := range pages {
		for _, width := range []int64{390, 1280, 1400} {
			found, err := check(ctx, page, width)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", page, err)
			}
			for _, problem := range found {
				problems = append(problems, fmt.Sprintf("%s at %d px: %s", page, width, problem))
			}
		}
	}
	return problems, nil
}

func check(ctx context.Context, page string, width int64) ([]string, error) {
	path, err := filepath.Abs(page)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 900), chromedp.Navigate("about:blank"), chromedp.Navigate(address.String())); err != nil {
		return nil, err
	}
	if *screenshots != "" {
		picture, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s-%s-%d.png", filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), ".html"), width)
		if err := os.WriteFile(filepath.Join(*screenshots, name), picture, 0o644); err != nil {
			return nil, err
		}
	}
	return chromedp.Run(ctx, chromedp.Evaluate[[]string](fmt.Sprintf("%s(%t)", findProblems, *bundled)))
}
