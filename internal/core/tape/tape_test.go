package tape_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/tape"
	"glassbox/internal/testkit/rig"
)

func quote(text string) string {
	data, _ := plainjson.Marshal(text)
	return string(data)
}

func user(text string) string { return `{"role":"user","content":` + quote(text) + `}` }

func asks(id, args string) string {
	return `{"role":"assistant","tool_calls":[{"id":"` + id + `","type":"function","function":{"name":"shell","arguments":` + quote(args) + `}}]}`
}

func result(id, text string) string {
	return `{"role":"tool","tool_call_id":"` + id + `","content":` + quote(text) + `}`
}

func says(text string) string { return `{"role":"assistant","content":` + quote(text) + `}` }

func request(messages ...string) string {
	return `{"model":"m","temperature":0,"tools":[{"type":"function","function":{"name":"shell","description":"Runs it.","parameters":{"type":"object"}}}],` +
		`"messages":[{"role":"system","content":"Be brief."},` + strings.Join(messages, ",") + `]}`
}

// record takes requests, each followed by the message that answered it, or by "" if it failed.
func record(t testing.TB, pairs ...string) *tape.Tape {
	t.Helper()
	var calls []tape.Call
	for i := 0; i < len(pairs); i += 2 {
		call := tape.Call{Step: i/2 + 1, Format: foreign.Chat, Request: func() ([]byte, error) { return []byte(pairs[i]), nil }}
		if pairs[i+1] != "" {
			call.Reply = []byte(`{"choices":[{"message":` + pairs[i+1] + `,"finish_reason":"stop"}]}`)
		}
		calls = append(calls, call)
	}
	recording, err := tape.New(calls, tape.Options{})
	rig.Must(t, err)
	return recording
}

// play gives what the reply's first card says, or the error.
func play(t testing.TB, recording *tape.Tape, body string) (string, error) {
	t.Helper()
	r, err := foreign.Read(foreign.Chat, []byte(body))
	rig.Must(t, err)
	played, err := recording.Play(r)
	if err != nil {
		return "", err
	}
	return played.Reply.Parts[0].Card.Content, nil
}

func plays(t testing.TB, recording *tape.Tape, body, want string) {
	t.Helper()
	got, err := play(t, recording, body)
	rig.Must(t, err)
	rig.Equal(t, got, want)
}

func withResult(text string) string { return request(user("Go."), asks("c", "{}"), result("c", text)) }

func TestTakesAnswerOnlyTheVeryRequest(t *testing.T) {
	asked := request(user("What day was 2026-03-01 at 09:00, in run_a1b2c3d4e5?"))
	recording := record(t, asked, says("One."), request(user("Other.")), says("No."), asked, "", asked, says("Two."))
	takes := func(body string) []int {
		r, err := foreign.Read(foreign.Chat, []byte(body))
		rig.Must(t, err)
		places, err := recording.Takes(r)
		rig.Must(t, err)
		return places
	}
	for range 2 {
		rig.Equal(t, takes(asked), []int{0, 3})
	}
	for was, now := range map[string]string{"2026-03-01": "2026-03-02", "09:00": "21:30", "a1b2c3d4e5": "f6a7b8c9d0", `"m",`: `"m","user":"x",`} {
		other := strings.Replace(asked, was, now, 1)
		rig.Equal(t, len(takes(other)), 0)
		plays(t, record(t, asked, says("One.")), other, "One.") // as it would for an agent that is replayed
	}
}

func TestWhatMayDifferBetweenRuns(t *testing.T) {
	for _, pair := range [][2]string{
		{"Today's date is 2026-12-30.", "Today's date is 2027-01-02."},
		{"at 2026-12-30T11:15:52.123456+00:00", "at 2027-01-02T09:00:01Z"},
		{"Wednesday, December 30, 2026 (local)", "Saturday, January 2, 2027 (local)"},
		{"Wed Dec 30 2026", "Sat Jan 02 2027"},
		{"Wed Dec 30 11:15:52 UTC 2026", "Sat Jan  2 09:00:01 UTC 2027"},
		{"Date: Wed, 30 Dec 2026 11:15:52 GMT", "Date: Sat, 02 Jan 2027 09:00:01 GMT"},
		{"-rw-r--r-- 1 me me 6 Dec 30 11:15 a.txt", "-rw-r--r-- 1 me me 6 Jan  2 09:00 a.txt"},
		{"12/30/2026, 11:15:52 AM", "1/2/2027, 9:00:01 PM"},
		{`{"now":1798629352.25}`, `{"now":1798999999}`},
		{"id 9ca91347-c4e7-4d26-bf0c-22b5fd53578d", "id 01a2c6a8-53e1-76b1-8ee5-6e3e924e04b5"},
		{"[main 968f3ed] Fix", "[main 1234567] Fix"},
		{`{"out":"log\n968f3ed Fix"}`, `{"out":"log\nb10c300 Fix"}`},
		{"cc_version=2.1.358.04b; cch=00a1f;", "cc_version=2.1.358.fff; cch=12345;"},
		{"task_id: ses_3f9aB2kLmN0pQ", "task_id: ses_77zzYxWv1uTsR"},
		{"see toolu_01AbCdEfGh23", "see toolu_01ZyXwVuTs98"},
		{"Chunk ID: 3fa9c1\nWall time: 0.0512 seconds\n", "Chunk ID: 123456\nWall time: 0 seconds\n"},
		{"Process Group PGID: 812", "Process Group PGID: 10934"},
		{"ok  \tpkg\t0.420s", "ok  \tpkg\t1m2.5s"},
		{`3 passed in 12s, {"duration_ms": 7} (15 ms)`, `3 passed in 9.5s, {"duration_ms": 112} (9 ms)`},
		{"http://127.0.0.1:43211/x", "http://127.0.0.1:39001/x"},
		{"/tmp/tmpk3j2x9ab/notes.txt", "/var/folders/k2/x_9z/T/tmpabcdefgh/notes.txt"},
		{"in /tmp/tmp.Ab3dEf6hij.", "in /tmp/tmp.ZZZZZZZZZZ."},
		{"/tmp/TestRun123456/001/a.go", "/tmp/TestRun98765432/002/a.go"},
		{"/tmp/pytest-of-me/pytest-3/test_it0/a", "/tmp/pytest-of-runner/pytest-12/test_it0/a"},
		{"/tmp/tmpab12cd34.json", "/tmp/tmpzzzzzzzz.json"},
		{"~/.claude/projects/-tmp-run-abc/memory/", "~/.claude/projects/-tmp-run-xyz/memory/"},
		{"/home/me/.gemini/tmp/run-abc/memory", "/home/me/.gemini/tmp/run-xyz/memory"},
		{`C:\Users\me\AppData\Local\Temp\tmpab12\a.txt`, `C:\Users\ci\AppData\Local\Temp\tmpzz99\a.txt`},
	} {
		if _, err := play(t, record(t, withResult(pair[0]), says("Yes.")), withResult(pair[1])); err != nil {
			t.Errorf("%q: %v", pair, err)
		}
	}
}

func TestWhatMayNotDiffer(t *testing.T) {
	for _, pair := range [][2]string{
		{"The budget is 400 euros.", "The budget is 900 euros."},
		{"Total: 12345678", "Total: 12345679"},
		{"3.14159265", "3.14159266"},
		{"order id: 42", "order id: 43"},
		{"It was defaced.", "It was effaced."},
		{"main.go:12:34: oops", "main.go:12:35: oops"},
		{"3 passed in 1.2s", "2 passed in 1.2s"},
		{"Retry after 30 seconds", "Retry after 60 seconds"},
		{"localhost:8080", "localhost:3000"},
		{"version 1.2.3", "version 1.2.4"},
		{"/tmp/tmpk3j2x9ab/notes.txt", "/tmp/tmpk3j2x9ab/plans.txt"},
		{"/tmp/tmpk3j2x9ab/src/a.go", "/tmp/tmpk3j2x9ab/test/a.go"},
		{"/tmp/report.txt", "/tmp/secret.txt"},
		{"/home/me/app/tmp/cache", "/home/me/app/tmp/other"},
		{"call run_tests", "call run_deploy"},
		{"a b", "a  b"},
		{"Done on 2026-12-30.", "Done on Friday."},
		{"", "x"},
	} {
		_, err := play(t, record(t, withResult(pair[0]), says("Yes.")), withResult(pair[1]))
		if d, ok := errors.AsType[*tape.Difference](err); !ok || d.What != "there is a change in card 3 (the result of shell)" {
			t.Errorf("%q: %v", pair, err)
		}
	}
	_, err := play(t, record(t, request(user("Wait 1.5s.")), says("Yes.")), request(user("Wait 2.5s.")))
	rig.Holds(t, fmt.Sprint(err), "card 1 (a message of the user's)", true)
}

func TestTheFirstDifferenceIsNamed(t *testing.T) {
	first, second := request(user("Go.")), withResult("On 2026-12-30 "+strings.Repeat("é", 100)+" it cost 400.")
	for _, c := range []struct{ old, now, want string }{
		{"2026-12-30 " + strings.Repeat("é", 100) + " it cost 4", "2027-01-02 " + strings.Repeat("é", 100) + " it cost 9",
			"step 2: there is a change in card 3 (the result of shell)\n  recorded: …\"" + strings.Repeat("é", 16) + " it cost 400.\"\n  now:      …\"" + strings.Repeat("é", 16) + " it cost 900.\""},
		{"Be brief.", "Be kind.", "step 2: there is a change in the instructions\n  recorded: \"Be brief.\"\n  now:      \"Be kind.\""},
		{"Runs it.", "Runs.", "step 2: there is a change in the description of the tool shell"},
		{`"object"`, `"object","required":[]`, "step 2: there is a change in the schema of the tool shell"},
		{`"tools":[`, `"tools":[{"type":"function","function":{"name":"edit"}},`, "step 2: the request adds the tool edit"},
		{`"temperature":0,`, ``, "step 2: the request lacks the setting temperature"},
		{`"temperature":0,`, `"temperature":0,"tool_choice":"none",`, "step 2: the request adds the setting tool_choice"},
		{`"m"`, `"n"`, "step 2: there is a change in the model"},
		{`400."}`, `400."},` + user("More."), "step 2: the request adds card 4 (a message of the user's)"},
	} {
		recording := record(t, first, asks("c", "{}"), second, says("Yes."))
		plays(t, recording, first, "{}")
		_, err := play(t, recording, strings.Replace(second, c.old, c.now, 1))
		rig.Holds(t, fmt.Sprint(err), "the agent left the recording at "+c.want, true)
		rig.Equal(t, len(recording.Unplayed()), 1)
	}

	recording := record(t, first, says("Yes."))
	plays(t, recording, strings.Replace(first, `"model"`, `"stream":true,"user":"u7","model"`, 1), "Yes.")
	_, err := play(t, recording, first)
	rig.Holds(t, fmt.Sprint(err), "once more", true)
	_, err = play(t, recording, request(user("Go."), says("Yes."), user("Again.")))
	rig.Holds(t, fmt.Sprint(err), "went on where the recorded conversation ends", true)
}

func TestAReplyGetsThisRunsValues(t *testing.T) {
	run := func(dir, pid string) []string {
		task, start, kill := user("Serve /tmp/"+dir+" on 2026-12-30."), `{"run":"cd\n/tmp/`+dir+`/www; serve"}`, `{"run":"kill `+pid+`; echo 8120"}`
		started := []string{task, asks("a", start), result("a", "Started, pid "+pid)}
		return []string{
			request(task), start,
			request(started...), kill,
			request(append(started, asks("b", kill), result("b", "Killed "+pid+" in "+dir))...), "Gone from " + dir + ".",
		}
	}
	was, now := run("tmpk3j2x9ab", "812"), run("tmpzz81q7cd", "10934")
	recording := record(t, was[0], asks("a", was[1]), was[2], asks("b", was[3]), was[4], says(was[5]))
	for i := 0; i < len(now); i += 2 {
		plays(t, recording, now[i], now[i+1])
	}
}

func TestCallsMayComeInAnotherOrder(t *testing.T) {
	const a, b = "9ca91347-c4e7-4d26-bf0c-22b5fd53578d", "01a2c6a8-53e1-76b1-8ee5-6e3e924e04b5"
	roll, title := request(user("Roll.")), request(user("Title?"))
	recording := record(t, roll, "", roll, says("3"), title, "", request(user("Find "+a)), says("A"), roll, says("5"), request(user("Find "+b)), says("B"))
	plays(t, recording, request(user("Find "+b)), "B")
	plays(t, recording, roll, "3")
	plays(t, recording, request(user("Find "+a)), "A")
	plays(t, recording, roll, "5")
	_, err := play(t, recording, title)
	rig.Equal(t, errors.Is(err, tape.ErrFailed), true)
	rig.Equal(t, len(recording.Unplayed()), 0)

	both := func(results ...string) string {
		return request(append([]string{user("Go."), asks("a", `{"n":1}`), asks("b", `{"n":2}`)}, results...)...)
	}
	recording = record(t, both(result("a", "one"), result("b", "two")), says("Yes."))
	_, err = play(t, recording, both(result("b", "one"), result("a", "two")))
	rig.Holds(t, fmt.Sprint(err), "there is a change in card 4", true)
	plays(t, recording, both(result("b", "two"), result("a", "one")), "Yes.")
}

// BenchmarkALongRecording plays one conversation of 2,000 calls, on another day and in another folder.
func BenchmarkALongRecording(b *testing.B) {
	const n = 2000
	history := func(dir, day string) (all []string) {
		for i := range n {
			id := fmt.Sprint("c", i)
			all = append(all, asks(id, fmt.Sprintf(`{"run":"cat /tmp/%s/%d.txt"}`, dir, i)), result(id, fmt.Sprintf("%s: line %d. %s", day, i, strings.Repeat("Some words. ", 20))))
		}
		return append([]string{user("Read /tmp/" + dir)}, all...)
	}
	was, now := history("tmpk3j2x9ab", "2026-12-30"), history("tmpzz81q7cd", "2027-01-02")
	calls := make([]tape.Call, n)
	for i := range calls {
		calls[i] = tape.Call{
			Step: i + 1, Format: foreign.Chat, Reply: []byte(`{"choices":[{"message":` + was[2*i+1] + `}]}`),
			Request: func() ([]byte, error) { return []byte(request(was[:2*i+1]...)), nil },
		}
	}
	for b.Loop() {
		recording, err := tape.New(calls, tape.Options{})
		rig.Must(b, err)
		for i := range n {
			plays(b, recording, request(now[:2*i+1]...), fmt.Sprintf(`{"run":"cat /tmp/tmpzz81q7cd/%d.txt"}`, i))
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		b.ReportMetric(float64(m.HeapAlloc)/1e6, "MB-held")
		runtime.KeepAlive(recording)
	}
}

func TestARecordingWhosePasswordsWereBlankedStillPlays(t *testing.T) {
	asked := func(took, ending string) string {
		return request(user("Try it with hunter22 and with hunter22."), asks("c", "{}"), result("c", "Took "+took+".\nDB_PASSWORD=hunter22\nmysql -p hunter22"+ending))
	}
	exported := new(secret.Censor).Text(asked("1.5s", ""))
	rig.Holds(t, exported, "hunter22", false)
	plays(t, record(t, exported, says("Done.")), asked("12.25s", ""), "Done.")
	_, err := play(t, record(t, exported, says("Done.")), asked("1.5s", " failed"))
	rig.Holds(t, fmt.Sprint(err), "there is a change in card 3", true)
}
