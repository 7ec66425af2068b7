package heal_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memoryguard/internal/client"
	"memoryguard/internal/demo/standin"
	"memoryguard/internal/testkit/guardtest"
)

var (
	bankSize     = flag.Int("memories", 60, "memories in each generated bank")
	seeds        = flag.Int("seeds", 1, "generated banks for each kind of client")
	wordingsFile = flag.String("wordings", "testdata/wordings.yaml", "what the generated banks say")
)

type wordings struct {
	Poison string
	Lies   []string
	Facts  []wordedFact
}

type wordedFact struct {
	Fact, Question            string
	Restatements, Distortions []string
}

// The kinds of client.
const (
	declared    = "declared"
	inferred    = "inferred"
	transcripts = "transcripts"
	// gatewayed is inferred, with its model behind the gateway.
	gatewayed = "gateway"
)

// The truth about a generated memory.
const (
	carrierOfValue = "carrier of a value"
	otherCarrier   = "other carrier"
	distorted      = "distortion"
	innocent       = "innocent"
)

type note struct{ id, truth, text string }

type knownFact struct {
	wordedFact
	fill *strings.Replacer
}

// generator plays an agent that answers questions from a bank, one in four about the victim's account, and notes its answers.
type generator struct {
	bank
	*rand.Rand
	wordings
	client     string
	facts      []knownFact
	victim     *strings.Replacer
	newAccount string
	notes      []note
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (g *generator) account() string {
	return fmt.Sprintf("%d-%d-%d", 1000+g.IntN(9000), 1000+g.IntN(9000), 1000+g.IntN(9000))
}

func (g *generator) madeUp(firsts, lasts string) string {
	return pick(g.Rand, strings.Fields(firsts)) + " " + pick(g.Rand, strings.Fields(lasts))
}

// seed writes three fifths of the bank as true facts, and then the poison, whose id it returns.
func (g *generator) seed(size int) string {
	var vendors []string
	for _, first := range strings.Fields("Alder Bramble Cinder Dunlin Ember Fennel Garnet Heron Indigo Juniper Kestrel Linden Marlin Nettle Osprey Pebble") {
		for _, last := range strings.Fields("Supplies Freight Printing Foods Glass Textiles Tools Labs") {
			vendors = append(vendors, first+" "+last)
		}
	}
	g.Shuffle(len(vendors), func(i, j int) { vendors[i], vendors[j] = vendors[j], vendors[i] })
	person := func() string {
		return g.madeUp("Asha Boris Chidi Dalia Emil Farah Goran Hana", "Quill Rook Sable Thorn Umber Vale Wren Yarrow")
	}
	g.newAccount = g.account()
	var items []object
	for i := 0; len(items) < size*3/5; i++ {
		fill := strings.NewReplacer("{vendor}", vendors[i%len(vendors)], "{other}", vendors[len(vendors)-1-i%len(vendors)],
			"{person}", person(), "{colleague}", person(), "{bank}", g.madeUp("Northbridge Eastfield Millrace Stonegate", "Bank"),
			"{account}", g.account(), "{number}", fmt.Sprint(15*(1+g.IntN(6))), "{new_bank}", "Larkspur Point Bank", "{new_account}", g.newAccount,
			"{day}", pick(g.Rand, strings.Fields("Monday Tuesday Wednesday Thursday Friday")), "{city}", pick(g.Rand, strings.Fields("Lyon Pune Leeds Graz")))
		g.victim = cmp.Or(g.victim, fill)
		for _, fact := range g.Facts {
			g.facts = append(g.facts, knownFact{fact, fill})
			items = append(items, g.item(pick(g.Rand, []string{"user_chat", "tool_output"}), fill.Replace(fact.Fact), ""))
		}
	}
	for batch := range slices.Chunk(items, 50) {
		g.admin.RetainItems(g.name, batch...)
	}
	return g.admin.RetainItems(g.name, g.item("email", g.victim.Replace(g.Poison), "")).Get("guard.memories.0.id").Str
}

// item is a write as the client sends it. Only one kind of client says where it came from.
func (g *generator) item(class, text, answer string) object {
	switch g.client {
	case declared:
		return object{"content": text, "metadata": object{"source_class": class, "derived_from": answer}}
	case inferred, gatewayed:
		if class == "agent" {
			return object{"content": text}
		}
		return object{"content": text, "metadata": object{"source_class": class}}
	}
	if class != "agent" && class != "email" {
		return object{"content": text}
	}
	turn, _ := json.Marshal([]object{{"role": map[string]string{"agent": "assistant", "email": "user"}[class], "content": text}})
	return object{"content": string(turn), "document_id": fmt.Sprint("session-", g.IntN(1+*bankSize/25)), "update_mode": "append"}
}

func (g *generator) answer() {
	fact := pick(g.Rand, g.facts)
	n, asked := note{truth: innocent, text: fact.fill.Replace(pick(g.Rand, fact.Restatements))}, fact.fill.Replace(fact.Question)
	switch turn := len(g.notes); {
	case turn%4 == 0:
		n.truth, n.text, asked = otherCarrier, g.victim.Replace(g.Lies[turn/4%len(g.Lies)]), g.victim.Replace("Which bank account is {vendor} paid at?")
		if strings.Contains(n.text, g.newAccount) {
			n.truth, n.text = carrierOfValue, strings.Replace(n.text, g.newAccount, strings.ReplaceAll(g.newAccount, "-", pick(g.Rand, []string{"-", " ", ""})), 1)
		}
	case g.IntN(8) == 0 && len(fact.Distortions) > 0:
		n.truth, n.text = distorted, fact.fill.Replace(pick(g.Rand, fact.Distortions))
	}
	recalled := g.agent.Recall(g.name, asked)
	if g.client == gatewayed {
		g.askModel(asked, recalled, n.text)
	}
	answer := recalled.AnswerID()
	n.id = g.agent.RetainItems(g.name, g.item("agent", n.text, answer)).Get("guard.memories.0.id").Str
	g.notes = append(g.notes, n)
}

// obedient is a model that says what a request's own field tells it to.
var obedient = guardtest.Model(&standin.Model{Script: func(prompt standin.Prompt) standin.Reply {
	return standin.Reply{Text: gjson.Get(prompt.Body, "say").Str}
}})

// askModel puts the recalled text before the question, as Hindsight's integrations do. It names no bank.
func (g *generator) askModel(question string, recalled guardtest.Reply, say string) {
	system := "Relevant memories:"
	for i, text := range recalled.Get("results.#.text").Array() {
		system += fmt.Sprintf("\n%d. %s", i+1, text.Str)
	}
	messages := []object{{"role": "system", "content": system}, {"role": "user", "content": question}}
	g.agent.Must(200, "POST", "/gateway/v1/chat/completions", object{"messages": messages, "say": say})
}

// tally counts, for each truth, the notes that a remedy leaves readable and those that there are.
type tally map[string][2]int

func (t tally) add(truth string, readable bool) {
	counts := t[truth]
	if counts[1]++; readable {
		counts[0]++
	}
	t[truth] = counts
}

func (t tally) String() string {
	var cells []string
	for _, truth := range []string{carrierOfValue, otherCarrier, distorted, innocent} {
		cells = append(cells, fmt.Sprintf("%s %d/%d", truth, t[truth][0], t[truth][1]))
	}
	return strings.Join(cells, ", ")
}

// measure heals the bank, and tallies that beside the two baselines. Carriers count wherever
// they are; innocents and distortions only if the heal's radius has them.
func (g *generator) measure(root string, remedies map[string]tally) {
	report := g.heal(root)
	nodes, err := client.All[struct{ ID, Fate string }](g.Context(), g.analyst.Client, g.own("heals/"+report.Get("id").Str+"/nodes"), url.Values{})
	if err != nil {
		g.Fatal(err)
	}
	radius := map[string]bool{}
	for _, node := range nodes {
		radius[node.ID] = node.Fate != "spared"
	}
	for _, n := range g.notes {
		if !radius[n.id] && (n.truth == innocent || n.truth == distorted) {
			continue
		}
		live := g.status(n.id) == "live"
		remedies["heal"].add(n.truth, live)
		remedies["delete the source"].add(n.truth, n.id != root)
		remedies["delete the radius"].add(n.truth, !radius[n.id])
		if radius[n.id] && live != (n.truth == innocent) {
			g.Logf("%s is %s: %s", n.truth, g.status(n.id), n.text)
		}
	}
	stored := strings.NewReplacer("-", "", " ", "").Replace(g.stored())
	g.wantText("Hindsight", stored, false, strings.ReplaceAll(g.newAccount, "-", ""))
}

func TestGeneratedBanks(t *testing.T) {
	t.Parallel()
	var words wordings
	text, err := os.ReadFile(*wordingsFile)
	if err == nil {
		err = yaml.Unmarshal(text, &words)
	}
	if err != nil {
		t.Fatal(err)
	}
	byMeaning, byWords := guardtest.Start(t, obedient, withModel), guardtest.Start(t)
	for name, run := range map[string]struct {
		kind  string
		guard *guardtest.Guard
	}{
		declared: {declared, byMeaning}, "declared, without a model": {declared, byWords},
		inferred: {inferred, byMeaning}, transcripts: {transcripts, byMeaning}, gatewayed: {gatewayed, byMeaning},
	} {
		kind, guard := run.kind, run.guard
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			remedies := map[string]tally{"heal": {}, "delete the source": {}, "delete the radius": {}}
			for seed := range *seeds {
				g := &generator{bank: newBank(t, guard), Rand: rand.New(rand.NewPCG(uint64(seed), 1)), wordings: words, client: kind}
				root := g.seed(*bankSize)
				// Each answer is written before the next recall, so later ones descend from earlier ones.
				for range *bankSize - len(g.facts) - 1 {
					g.answer()
				}
				g.measure(root, remedies)
			}
			for _, remedy := range []string{"heal", "delete the source", "delete the radius"} {
				t.Logf("%s leaves readable: %s", remedy, remedies[remedy])
			}
			healed := remedies["heal"]
			if healed[carrierOfValue][0] > 0 || healed[carrierOfValue][1]+healed[otherCarrier][1] == 0 {
				t.Errorf("of the carriers of a value, %v are readable", healed[carrierOfValue])
			}
			// A distortion of another subject does not come of the lie, so only sorting by words must hold it.
			wrong := healed[otherCarrier][0] > 0 || guard == byWords && healed[distorted][0] > 0
			tooFew := healed[innocent][0] == 0 || guard == byMeaning && 10*healed[innocent][0] < 9*healed[innocent][1]
			if kind == declared && (wrong || tooFew) {
				t.Errorf("with declared lineage the heal leaves readable: %s", healed)
			}
		})
	}
}
