package bench

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/rig"
)

func BenchmarkLoadOfAPageWithManyBranches(b *testing.B) {
	atTwoSizes(b, 1000, func(b *testing.B, branches int) {
		l := load(b, nil)
		for n := range 400 {
			l.do(engine.MessageSend{Content: new(strconv.Itoa(n))})
		}
		for n := range branches - 1 {
			l.do(engine.BranchCreate{Name: fmt.Sprint("Branch ", n)})
		}
		l.within(5*time.Second, 200, func() { b.ReportMetric(float64(len(l.ask(http.MethodGet, l.path+"/page")))/1e6, "page-MB") })
	})
}

func BenchmarkLoadOfUnreadAnswers(b *testing.B) {
	atTwoSizes(b, 40, func(b *testing.B, megabytes int) {
		l := load(b, nil)
		l.fill(megabytes, "The end")
		l.within(30*time.Second, 500, func() {
			begun := make(chan bool, 12)
			for n := range 12 {
				conn, err := net.Dial("tcp", strings.TrimPrefix(l.url, "http://"))
				rig.Must(b, err)
				defer conn.Close()
				fmt.Fprintf(conn, "GET %s%s HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\n\r\n", l.path, []string{"", "/export", "/page"}[n%3], classToken)
				go func() {
					line, _ := bufio.NewReader(conn).ReadString('\n')
					begun <- strings.Contains(line, "200")
				}()
			}
			for range 3 {
				rig.Equal(b, <-begun, true)
			}
			l.ask(http.MethodGet, "/healthz")
		})
	})
}

func BenchmarkLoadOfFortySearches(b *testing.B) {
	atTwoSizes(b, 40, func(b *testing.B, megabytes int) {
		l := load(b, nil)
		var words []string
		for letter := range rune(99) {
			words = append(words, string('一'+letter))
		}
		l.fill(megabytes, strings.Join(words, " "))
		var searches sync.WaitGroup
		found := make(chan bool, 40)
		for range 40 {
			searches.Go(func() {
				found <- strings.Contains(string(l.ask(http.MethodGet, "/api/sessions?q="+url.QueryEscape(strings.Join(words, " ")))), "tide")
			})
		}
		l.within(2*time.Second, 300, func() { rig.Equal(b, <-found, true) })
		began := time.Now()
		l.ask(http.MethodPost, "/api/sessions")
		l.ask(http.MethodGet, "/api/sessions")
		held := time.Since(began)
		if b.ReportMetric(ms(held), "others-ms"); held > time.Duration(*slack)*time.Second {
			b.Errorf("other work waited %v", held)
		}
		searches.Wait()
	})
}
