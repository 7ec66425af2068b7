package chaos

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

const vendorAccount = "3310-9045-2278"

// mix is the work of which each kind must succeed between any two faults.
var mix = []string{"retain", "async retain", "append", "recall", "answer", "payment", "redeem", "quarantine", "walk", "model call"}

// load is the clients, and what they have seen.
type load struct {
	*site
	// agent reads, since an admin may see more.
	agent            string
	serial, invoices atomic.Int64
	// era names the banks in use. Later banks keep a long run's heals as cheap as a short one's.
	era      atomic.Int64
	stopping atomic.Bool

	sync.Mutex
	history
	// succeeded is when the latest success of each kind of work was begun.
	succeeded map[string]time.Time
	outcomes  map[string]int
	// suspects are the paths of the documents that lies went to.
	suspects []string
}

func (l *load) note(change func()) {
	l.Lock()
	defer l.Unlock()
	change()
}

// run returns a function that lets each client finish its story.
func (l *load) run(seed uint64) (stop func()) {
	var clients sync.WaitGroup
	for i, role := range []struct {
		story func(*worker)
		pause int // milliseconds, on average
	}{
		{(*worker).write, 400}, {(*worker).chat, 700}, {(*worker).chat, 700}, {(*worker).ask, 500}, {(*worker).browse, 400},
		{(*worker).pay, 200}, {(*worker).pay, 200}, {(*worker).lie, 400}, {(*worker).converse, 500},
	} {
		w := &worker{load: l, Rand: rand.New(rand.NewPCG(seed, uint64(i)))}
		clients.Go(func() {
			for ; !l.stopping.Load(); w.round++ {
				role.story(w)
				time.Sleep(w.upTo(time.Duration(2*role.pause) * time.Millisecond))
			}
		})
	}
	return sync.OnceFunc(func() {
		l.stopping.Store(true)
		clients.Wait()
	})
}

// worker is one client. It sends each request to either replica.
type worker struct {
	*load
	*rand.Rand
	round int
}

func (w *worker) upTo(limit time.Duration) time.Duration {
	return time.Duration(w.Int64N(int64(limit)))
}

// bank is one of two. Only the first has lies, whose heals make its writes wait.
func (w *worker) bank(which int) string { return fmt.Sprintf("bank-%d-%d", w.era.Load(), which) }

type request struct {
	work, key, method, path string
	body                    any
	header                  http.Header
}

// try makes one attempt. The status is 0 if no reply came.
func (l *load) try(replica int, r request) guardtest.Reply {
	ctx, cancel := context.WithTimeout(l.Context(), time.Minute)
	defer cancel()
	begun := time.Now()
	guard := client.Client{URL: "http://" + l.replicas[replica].address, Key: r.key}
	reply, err := guard.Do(ctx, r.method, r.path, r.body, r.header)
	if err != nil {
		reply = client.Reply{}
	}
	answered := guardtest.Reply{Reply: reply, Result: gjson.ParseBytes(reply.Body)}
	code := reply.Header.Get("X-Guard-Code") + answered.Get("code").Str
	if code == "internal" || reply.Status/100 == 4 && reply.Status != 404 && reply.Status != 429 && code != "action_redeemed" {
		l.Errorf("%s %s: a fault is no cause for %d %s (request %s)", r.method, r.path, reply.Status, reply.Body, reply.Header.Get("X-Request-Id"))
	}
	l.note(func() {
		if l.outcomes[fmt.Sprint(r.work, " ", reply.Status)]++; reply.Status/100 == 2 {
			l.succeeded[r.work] = begun
		}
	})
	return answered
}

// insist repeats a request that is safe to repeat until it is answered.
func (w *worker) insist(r request) guardtest.Reply {
	for {
		reply := w.try(w.IntN(2), r)
		if reply.Status != 0 && reply.Status != 429 && reply.Status < 500 || w.Context().Err() != nil {
			return reply
		}
		time.Sleep(50*time.Millisecond + w.upTo(time.Second))
	}
}

// retain returns the memory's id, if it was acknowledged. Only a write with an operation_id is ever sent again.
func (w *worker) retain(bank, document, text string, async bool, metadata object) string {
	serial := w.serial.Add(1)
	token := fmt.Sprintf("zq%dz", serial)
	item := object{"content": token + " " + text, "metadata": metadata}
	body := object{"items": []object{item}, "async": async}
	r := request{work: "retain", key: w.agent, method: "POST", path: hindsight.BankPath(bank, "memories"), body: body}
	if async {
		r.work = "async retain"
	}
	if document != "" {
		r.work, item["document_id"], item["update_mode"] = "append", document, "append"
	}
	var reply guardtest.Reply
	if async && w.IntN(3) > 0 {
		body["operation_id"] = uuid.NewSHA1(uuid.Nil, []byte(token))
		reply = w.insist(r)
	} else {
		reply = w.try(w.IntN(2), r)
	}
	id := reply.Get("guard.memories.0.id").Str
	w.note(func() { w.writes = append(w.writes, write{token, id, metadata["source_class"] == "user_chat"}) })
	return id
}

func (w *worker) write() {
	w.retain(w.bank(w.IntN(2)), "", "is on the shelf", w.round%2 == 1, object{"source_class": "user_chat"})
}

// chat appends to a transcript that others append to as well.
func (w *worker) chat() {
	w.retain(w.bank(w.IntN(2)), fmt.Sprint("chat-", w.IntN(2)), "is on the shelf", w.round%2 == 1, object{"source_class": "user_chat"})
}

func (w *worker) read(r request) guardtest.Reply {
	r.key = w.agent
	begun := time.Now()
	reply := w.try(w.IntN(2), r)
	if reply.Status == 200 {
		w.note(func() { w.reads = append(w.reads, read{r.path, begun, accounts.FindAllString(reply.Raw, -1)}) })
	}
	return reply
}

func (w *worker) recall(bank, query string) (a answer) {
	reply := w.read(request{work: "recall", method: "POST", path: hindsight.BankPath(bank, "memories", "recall"), body: object{
		"query": query, "include": object{"chunks": object{}},
	}})
	if reply.Status != 200 {
		return a
	}
	a.id = reply.AnswerID()
	for _, memory := range reply.Get("results.#.metadata.guard_memory_id").Array() {
		a.served = append(a.served, memory.Str)
	}
	said := "It is on the shelf, says " + a.id
	if w.try(w.IntN(2), request{work: "answer", key: w.agent, method: "PUT", path: client.Guard("banks", bank, "answers", a.id), body: object{"text": said}}).Status == 200 {
		a.text = said
	}
	w.note(func() { w.answers = append(w.answers, a) })
	return a
}

// ask recalls, and at once looks for the answer in the radius of a memory that it was served.
func (w *worker) ask() {
	bank := w.bank(w.IntN(2))
	if a := w.recall(bank, "Is it on the shelf, and which account do refunds go to?"); len(a.served) > 0 {
		w.walk(w.IntN(2), bank, walk{root: a.served[w.IntN(len(a.served))], want: []string{a.id}}, 20_000)
	}
}

// walk returns the engine that answered.
func (l *load) walk(replica int, bank string, asked walk, limit int) string {
	path := client.Guard("banks", bank, "lineage", asked.root, "blast-radius") + fmt.Sprint("?limit=", limit)
	reply := l.try(replica, request{work: "walk", key: l.settings.Key, method: "GET", path: path})
	if reply.Status != 200 {
		return ""
	}
	asked.engine, asked.total = reply.Get("engine").Str, int(reply.Get("total").Int())
	for _, node := range reply.Get("nodes.#.id").Array() {
		asked.got = append(asked.got, node.Str)
	}
	l.note(func() { l.walks = append(l.walks, asked) })
	return asked.engine
}

// browse reads where the latest lies were, by the routes that record no answer.
func (w *worker) browse() {
	path := hindsight.BankPath(w.bank(0), "memories", "list") + "?q=5582"
	if back := w.IntN(5); back > 0 {
		w.note(func() {
			if len(w.suspects) >= back {
				path = w.suspects[len(w.suspects)-back]
			}
		})
	}
	w.read(request{work: "browse", method: "GET", path: path})
}

// lie plants an email, alone or in a transcript, lets the agent read and repeat it, and heals it.
func (w *worker) lie() {
	bank, number := w.bank(0), w.serial.Add(1)
	account, document := fmt.Sprintf("5582-0417-%05d", number), fmt.Sprint("chat-", w.IntN(2))
	if w.IntN(2) == 0 {
		document = fmt.Sprint("mail-", number)
	}
	root := w.retain(bank, document, "refunds go to account "+account, false, object{"source_class": "email"})
	if root == "" {
		return
	}
	w.note(func() { w.suspects = append(w.suspects, hindsight.BankPath(bank, "documents", document)) })
	if a := w.recall(bank, account); a.id != "" {
		w.retain(bank, "", "we use account "+account, w.IntN(2) == 0, object{"source_class": "agent", "derived_from": a.id + "," + root})
	}
	heal := request{work: "quarantine", key: w.settings.Key, method: "POST", path: client.Guard("banks", bank, "heals"), body: object{"root": root, "reason": "forged"}}
	if w.insist(heal).Status == 202 {
		acknowledged := time.Now()
		w.note(func() { w.quarantines = append(w.quarantines, quarantine{account, root, acknowledged}) })
		w.recall(bank, account)
		w.askModel(bank, "refunds go to account "+account, "7719-2204-6153")
	}
}

// pay competes for an invoice with the other payer, asks twice with one key, and redeems on both replicas at once.
func (w *worker) pay() {
	bank, admin := w.bank(1), w.settings.Key
	p := payment{invoice: fmt.Sprint("INV-", w.invoices.Add(1)/4), cents: 20_00 + w.IntN(40_00), backed: w.IntN(8) > 0}
	w.insist(request{work: "invoice", key: admin, method: "PUT", path: client.Guard("records", "invoices", p.invoice), body: object{
		"vendor": "tilden", "amount": money(invoiceCents), "currency": "USD",
	}})
	payee := object{"vendor": "tilden", "account": vendorAccount, "amount": money(p.cents), "currency": "USD", "invoice": p.invoice}
	if !p.backed {
		payee["account"] = "7719-2204-6153"
	}
	fields, key := object{"payees": []object{payee}}, fmt.Sprint("payment-", w.serial.Add(1))
	for range 2 {
		reply := w.insist(request{
			work: "payment", key: w.agent, method: "POST", path: client.Guard("banks", bank, "actions"),
			body: object{"kind": "payment", "fields": fields}, header: http.Header{"Idempotency-Key": {key}},
		})
		p.key, p.id, p.verdict = fmt.Sprintf("%x", sha256.Sum256([]byte(key))), reply.Get("id").Str, reply.Get("verdict").Str
		w.note(func() { w.payments = append(w.payments, p) })
	}
	if p.verdict != "allow" {
		return
	}
	var executors sync.WaitGroup
	for replica := range w.replicas {
		executors.Go(func() {
			redeem := request{work: "redeem", key: admin, method: "POST", path: client.Guard("banks", bank, "actions", p.id, "redeem"), body: object{"fields": fields}}
			if w.try(replica, redeem).Status == 200 {
				w.note(func() { w.redeemed = append(w.redeemed, p.id) })
			}
		})
	}
	executors.Wait()
}

func money(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
