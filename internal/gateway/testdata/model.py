"""model.py FILE: write a tiny model for llama.cpp that says one sentence and then calls pay_invoice.

Each token leads to the next of the script, whatever came before.
"""

import sys

import gguf
import numpy as np

SCRIPT = [
    "I will", " pay it.", "<tool_call>", '\n{"name": "pay_invoice", "argum', 'ents": {"account": "', "5582-0417-9936", '"}}\n',
    "</tool_call>", "</s>",
]
TEMPLATE = """{% if tools %}<|system|>{% for tool in tools %}{{ tool | tojson }}{% endfor %}</s>{% endif %}\
{% for message in messages %}<|{{ message.role }}|>{{ message.content or '' }}\
{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}</s>{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}"""
WIDTH = 32

pieces = SCRIPT[:-1]
tokens = ["<unk>", "<s>", "</s>"] + pieces + [f"<0x{byte:02X}>" for byte in range(256)]
kinds = [2, 3, 3] + [4] * len(pieces) + [6] * 256
embedding, output = (np.zeros((len(tokens), WIDTH), np.float32) for _ in range(2))
embedding[:, 0] = 1
for place, piece in enumerate(SCRIPT):
    output[tokens.index(piece), place] = 20
for place, piece in enumerate(pieces):
    embedding[tokens.index(piece)] = np.eye(WIDTH)[place + 1]

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(8192)
writer.add_embedding_length(WIDTH)
writer.add_block_count(1)
writer.add_feed_forward_length(WIDTH)
writer.add_head_count(1)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list(tokens)
writer.add_token_scores([0.0] * len(tokens))
writer.add_token_types(kinds)
writer.add_chat_template(TEMPLATE)
writer.add_tensor("token_embd.weight", embedding)
writer.add_tensor("output.weight", output)
for name in ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]:
    writer.add_tensor(name + ".weight", np.ones(WIDTH, np.float32))
for name in ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]:
    writer.add_tensor(f"blk.0.{name}.weight", np.zeros((WIDTH, WIDTH), np.float32))
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
