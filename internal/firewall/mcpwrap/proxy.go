// Package mcpwrap is an MCP server that stands before another: it pins that
// server's tool definitions and has the firewall check each call.
package mcpwrap

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/jsondoc"
)

// Options say what to wrap.
type Options struct {
	Guard *hook.Remote
	// Name is the server's in the firewall, which its pins are kept under.
	Name string
	// Upstream reaches the server. It is nil for the memory tools alone.
	Upstream mcp.Transport
	// Memory adds the retain, recall and reflect tools.
	Memory  bool
	Version string
	Log     *slog.Logger
}

type proxy struct {
	Options
	// session is this process's, since the protocol no longer has one.
	session  string
	server   *mcp.Server
	upstream *mcp.ClientSession

	refreshing sync.Mutex
	mutex      sync.Mutex
	offered    map[string]*mcp.Tool
	questions  []question
	answers    []string
}

// Serve runs until the client, the wrapped server or ctx ends.
func Serve(ctx context.Context, options Options, downstream mcp.Transport) error {
	if err := options.Guard.ChooseBank(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p := &proxy{Options: options, session: "mcp-" + rand.Text()[:12]}
	self := &mcp.Implementation{Name: "memoryguard", Version: options.Version}
	settings := &mcp.ServerOptions{PageSize: 2 * maxTools, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}}}
	changed := make(chan struct{}, 1)
	if options.Upstream != nil {
		if err := p.connect(ctx, self, changed); err != nil {
			return err
		}
		defer p.upstream.Close()
		go func() {
			cancel(fmt.Errorf("the wrapped server ended: %w", cmp.Or(p.upstream.Wait(), mcp.ErrConnectionClosed)))
		}()
	}
	// The first review also proves the key, before the client is told anything.
	_, instructions, err := p.review(ctx)
	if err != nil {
		return err
	}
	settings.Instructions = instructions
	p.declare(settings.Capabilities)
	p.server = mcp.NewServer(self, settings)
	if options.Memory {
		p.addMemoryTools()
	}
	if p.upstream != nil {
		p.register(nil, p.offered)
		p.server.AddReceivingMiddleware(p.intercept)
		go p.follow(ctx, changed)
	}
	err = p.server.Run(ctx, downstream)
	if cause := context.Cause(ctx); cause != ctx.Err() { //nolint:errorlint // A cause of its own is another value.
		return cause
	} else if cause != nil {
		return nil
	}
	return err
}

func (p *proxy) connect(ctx context.Context, self *mcp.Implementation, changed chan<- struct{}) (err error) {
	client := mcp.NewClient(self, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {
			select {
			case changed <- struct{}{}:
			default:
			}
		},
	})
	if p.upstream, err = client.Connect(ctx, p.Upstream, nil); err != nil {
		return fmt.Errorf("start the wrapped server: %w", err)
	}
	return nil
}

func (p *proxy) follow(ctx context.Context, changed <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			if _, _, err := p.review(ctx); err != nil {
				p.Log.Warn("the changed tools could not be reviewed", "error", err)
			}
		}
	}
}

// review reads every page of the server's tools, and returns what may be shown to the model.
func (p *proxy) review(ctx context.Context) (approved []*mcp.Tool, instructions string, err error) {
	p.refreshing.Lock()
	defer p.refreshing.Unlock()
	tools := []*mcp.Tool{}
	if p.upstream != nil {
		hello := p.upstream.InitializeResult()
		if instructions = hello.Instructions; hello.Capabilities != nil && hello.Capabilities.Tools != nil {
			for tool, err := range p.upstream.Tools(ctx, nil) {
				switch {
				case err != nil:
					return nil, "", fmt.Errorf("list the wrapped server's tools: %w", err)
				case len(tools) == maxTools:
					return nil, "", fmt.Errorf("the wrapped server lists more than %d tools", maxTools)
				case p.Memory && slices.Contains(memoryTools, tool.Name):
					return nil, "", fmt.Errorf("the wrapped server has a %s tool of its own, so it cannot be used with --memory", tool.Name)
				}
				tools = append(tools, tool)
			}
		}
	}
	var withheld struct {
		Instructions bool
		Tools        []string
	}
	if err := p.Guard.Post(ctx, "tools", jsondoc.Object{"server": p.Name, "instructions": instructions, "tools": tools}, &withheld); err != nil {
		return nil, "", err
	}
	if withheld.Instructions {
		instructions = ""
	}
	if withheld.Instructions || len(withheld.Tools) > 0 {
		p.Log.Warn("changed definitions are withheld; see `memoryguard tools list --pending`", "tools", withheld.Tools, "instructions", withheld.Instructions)
	}
	offered := map[string]*mcp.Tool{}
	for _, tool := range tools {
		if offered[tool.Name] = tool; !slices.Contains(withheld.Tools, tool.Name) {
			approved = append(approved, tool)
		}
	}
	p.mutex.Lock()
	before := p.offered
	p.offered = offered
	p.mutex.Unlock()
	if p.server != nil {
		p.register(before, offered)
	}
	return approved, instructions, nil
}

const maxTools = 5000

// register routes each offered tool to call, which tells the client of any change.
// The definitions that the client sees come from intercept.
func (p *proxy) register(before, now map[string]*mcp.Tool) {
	p.server.RemoveTools(slices.DeleteFunc(slices.Collect(maps.Keys(before)), func(name string) bool { return now[name] != nil })...)
	for name, tool := range now {
		if before[name] == nil || firewall.Difference(definition(before[name]), definition(tool)) != "" {
			p.server.AddTool(&mcp.Tool{Name: name, InputSchema: jsondoc.Object{"type": "object"}}, p.call)
		}
	}
}

func definition(tool *mcp.Tool) jsondoc.Object {
	object, _ := plainJSON(tool).(jsondoc.Object)
	return object
}

func plainJSON(value any) any {
	plain, _ := jsondoc.Decode[any](jsondoc.Encode(value))
	return plain
}
