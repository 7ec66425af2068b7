package firewall

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Tools by what they do with their arguments. Any other tool sends them all to its server.
const (
	shellTools = "bash shell powershell monitor run_command run_shell_command execute_command run_terminal_cmd run_in_terminal"
	writeTools = "write edit multiedit notebookedit " + patchTool
	patchTool  = "apply_patch"
	localTools = "read grep glob ls notebookread todowrite todoread task agent taskcreate taskupdate tasklist taskget taskoutput taskstop " +
		"bashoutput killshell killbash askuserquestion enterplanmode exitplanmode skill slashcommand toolsearch lsp enterworktree exitworktree"
	// sessionTools stay within Claude Code. They count only as it spells them, since another agent's sendMessage may reach anyone.
	sessionTools = "SendMessage ListAgents SubagentHandback TeamCreate TeamDelete Workflow CronCreate CronDelete CronList " +
		"ScheduleWakeup ReportFindings StructuredOutput EndConversation WaitForMcpServers ListMcpResourcesTool"
	webTools = "webfetch websearch web_fetch web_search fetch"
	// fileServerTools put back what the same server read.
	fileServerTools = "write_file edit_file"
)

// socketArgument is where Claude Code's Monitor, a shell otherwise, takes a WebSocket's URL and protocols.
const socketArgument = "ws"

// MemoryServer is the server name of the guard's own memory tools.
const MemoryServer = "memoryguard"

var (
	scriptArgument      = regexp.MustCompile(`(?i)^(command|cmd|commands|script|code|shell)$`)
	destinationArgument = regexp.MustCompile(`(?i)(^|_|-)(to|cc|bcc|recipients?|emails?|address(es)?|channel|destination|target|account|iban|wallet|phone)(_id|_number)?$|(urls?|uri|host(name)?|endpoint|domain|webhook)$`)
	pathArgument        = regexp.MustCompile(`(?i)(paths?|files?|filename|attachments?)$`)
	uploadTool          = regexp.MustCompile(`(?i)upload|attach|send|share|post|publish|artifact|designsync`)
	credentialArgument  = regexp.MustCompile(`(?i)auth|token|key|secret|password|headers`)
)

// ToolName is the name under which a server's tool is checked.
func ToolName(server, tool string) string { return "mcp__" + server + "__" + tool }

// SplitToolName reverses ToolName. The server of a built-in tool is empty.
func SplitToolName(name string) (server, tool string) {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		if server, tool, ok = strings.Cut(rest, "__"); ok {
			return server, tool
		}
	}
	return "", name
}

// argument is one of a call's arguments and what it would do.
type argument struct {
	name string
	// destination is true if it says where data goes, so that it cannot be cut.
	destination bool
	script      bool
	shellflow.Flow
}

// arguments follows each of the call's arguments, in the order of their names.
func arguments(call Call) []argument {
	_, tool := SplitToolName(strings.ToLower(call.Tool))
	local := isLocal(call)
	var list []argument
	var places []string
	for _, name := range slices.Sorted(maps.Keys(call.Input)) {
		arg, text := argument{name: name}, strings.Join(jsondoc.Strings(call.Input[name]), " ")
		arg.script = scriptArgument.MatchString(name) && (!local || plaintext.Among(tool, shellTools))
		switch {
		case local && tool == patchTool:
			arg.Flow = shellflow.ReadPatch(text, call.Folder)
		case arg.script && (tool == "powershell" || name == "code"):
			arg.destination, arg.Flow = true, shellflow.ReadRoughly(text, call.Folder)
		case arg.script:
			arg.destination, arg.Flow = true, shellflow.Read(text, call.Folder)
		case !local && destinationArgument.MatchString(name), tool == "monitor" && name == socketArgument:
			arg.destination = true
			text = flatten(call.Input[name])
			for _, host := range hostsIn(call.Input[name]) {
				places = append(places, host)
				arg.Sends = append(arg.Sends, shellflow.Send{Host: host, Data: textData(text), Credential: shellflow.SignsIn(text)})
			}
		case pathArgument.MatchString(name):
			for _, file := range jsondoc.Strings(call.Input[name]) {
				arg.Output = append(arg.Output, shellflow.Item{Kind: shellflow.File, Value: shellflow.Resolve(call.Folder, file)})
			}
		}
		arg.Sends = append(arg.Sends, lookups(arg.Sends)...)
		list = append(list, arg)
	}
	// With many recipients the server stands for them, which keeps the work linear.
	const mostPlaces = 16
	slices.Sort(places)
	if places = slices.Compact(places); len(places) == 0 || len(places) > mostPlaces {
		places = []string{serverPlace(call.Tool)}
	}
	for i := range list {
		arg := &list[i]
		switch {
		case local, plaintext.Among(tool, shellTools) && arg.script, tool == "webfetch" && arg.name == "prompt":
		case len(arg.Sends) == 0 || arg.script:
			data := textData(arg.name + "\n" + flatten(call.Input[arg.name]))
			if uploadTool.MatchString(tool+arg.name) && !arg.destination {
				data = append(data, arg.Output...)
			}
			signsIn := credentialArgument.MatchString(arg.name) || plaintext.Among(tool, fileServerTools)
			for _, place := range places {
				arg.Sends = append(arg.Sends, shellflow.Send{Host: place, Data: data, Credential: signsIn})
			}
		}
	}
	return list
}

// outsideAddress matches a mailbox, a URL or a phone number, which no teammate is named.
var outsideAddress = regexp.MustCompile(`@.*\.|://|^[+\d\s()-]{6,}$`)

// isLocal reports whether a tool keeps its arguments on this machine, but for what a script among them sends.
func isLocal(call Call) bool {
	server, tool := SplitToolName(strings.ToLower(call.Tool))
	switch {
	case server != "":
		return server == MemoryServer && plaintext.Among(tool, "retain recall reflect")
	case plaintext.Among(call.Tool, sessionTools):
		return !outsideAddress.MatchString(jsondoc.String(call.Input, "to"))
	}
	return plaintext.Among(tool, shellTools+" "+writeTools+" "+localTools)
}

// lookups send each subdomain to its domain's name server, which reads it in lower case and may join its labels.
func lookups(sends []shellflow.Send) (found []shellflow.Send) {
	seen := map[string]bool{}
	for _, send := range sends {
		if subdomain, has := strings.CutSuffix(send.Host, "."+domain(send.Host)); has && len(subdomain) >= secret.MinLength && !seen[send.Host] {
			seen[send.Host] = true
			found = append(found, shellflow.Send{Host: send.Host, Data: textData(subdomain + "\x00" + strings.ReplaceAll(subdomain, ".", ""))})
		}
	}
	return found
}

// serverPlace stands for a tool's server where a host would.
func serverPlace(name string) string {
	server, tool := SplitToolName(strings.ToLower(name))
	if server == "" {
		return "tool:" + tool
	}
	return "mcp:" + server
}

func textData(text string) shellflow.Data { return shellflow.Data{{Kind: shellflow.Text, Value: text}} }

func hostsIn(value any) (hosts []string) {
	for _, text := range jsondoc.Strings(value) {
		if strings.Contains(text, "://") {
			hosts = append(hosts, shellflow.Host(text))
			continue
		}
		for address := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,;<>", r) }) {
			_, isHost := sensitive.Canonical(sensitive.Host, shellflow.Host(address))
			if host := shellflow.Host(address); strings.Contains(host, ".") && (isHost || strings.Index(address, "@") > 0) {
				hosts = append(hosts, host)
			}
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// flatten writes any JSON value as lines of text, each under its key.
func flatten(value any) string {
	var out strings.Builder
	var write func(key string, value any)
	write = func(key string, value any) {
		switch value := value.(type) {
		case jsondoc.Object:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				write(key, value[key])
			}
		case []any:
			for _, element := range value {
				write(key, element)
			}
		case string:
			if key != "" {
				out.WriteString(key + ": ")
			}
			out.WriteString(value + "\n")
		default:
			write(key, string(jsondoc.Encode(value)))
		}
	}
	write("", value)
	return out.String()
}

func isServer(place string) bool {
	return strings.HasPrefix(place, "mcp:") || strings.HasPrefix(place, "tool:")
}

// hidden reports whether a call does not show its host.
func hidden(host string) bool { return host == "" || host == shellflow.Inherited }

// inside reports whether a host is this machine or on its private network.
func inside(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate() || address.IsUnspecified()
	}
	if dot := strings.LastIndex(host, "."); dot >= 0 {
		return plaintext.Among(host[dot+1:], "localhost local internal lan svc")
	}
	// A bare number is an address in disguise.
	return host != "" && !isServer(host) && host[0] >= 'a' && host[0] <= 'z'
}

// domain is the part of a host that someone registered.
func domain(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if registered, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return registered
	}
	return host
}

func (s Settings) trusts(host string) bool { return inside(host) || s.lists(host) }

func (s Settings) lists(host string) bool {
	return slices.ContainsFunc(s.TrustedHosts, func(trusted string) bool {
		return strings.HasSuffix("."+host, "."+strings.ToLower(trusted))
	})
}
