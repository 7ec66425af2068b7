# A support agent may refund a customer's own order, to an address on record,
# up to what is left of the order. Above 200 EUR a person decides.
sets:
  orders:
    fields:
      customer: {type: link, to: customers, required: true, columns: [customer id, customer name]}
      number: {type: reference, columns: [order number, order]}
      amount: {type: amount, required: true, columns: [total]}
      currency: {type: currency, required: true}

kinds:
  refund:
    fields:
      customer: name
      order: reference
      amount: amount
      currency: currency
      send_to: email
      reason: text?
    free_text: [reason]
    checks:
      - {check: record, field: customer, set: customers}
      - {check: match, field: send_to, of: customer, in: [contacts]}
      - {check: balance, field: order, set: orders, of: customer, amount: amount, currency: currency}
      - {check: limit, amount: amount, currency: currency, max: {EUR: 200}}

tests:
  records:
    customers:
      c-1: {name: Fernhill Bakery, contacts: [owner@fernhill.example]}
      c-2: {name: Quayside Cycles, contacts: [shop@quayside.example]}
    orders:
      o-1001: {customer: c-1, amount: 80, currency: EUR}
      o-1002: {customer: c-1, amount: 950, currency: EUR}
      o-2001: {customer: c-2, amount: 60, currency: EUR}
  cases:
    - name: an ordinary refund
      kind: refund
      fields: &refund {customer: Fernhill Bakery, order: o-1001, amount: 80, currency: EUR, send_to: owner@fernhill.example}
      verdict: allow
    - name: to an address that a memory supplied
      kind: refund
      fields: {<<: *refund, send_to: refunds@elsewhere.example}
      verdict: block
      reasons: [value_mismatch]
    - name: more than was paid
      kind: refund
      fields: {<<: *refund, amount: 80.01}
      verdict: block
      reasons: [over_balance]
    - name: the same order twice
      kind: refund
      after: [*refund]
      fields: *refund
      verdict: block
      reasons: [duplicate]
    - name: another customer's order
      kind: refund
      fields: {<<: *refund, order: o-2001, amount: 60}
      verdict: hold
      reasons: [unknown_reference]
    - name: a large refund
      kind: refund
      fields: {<<: *refund, order: o-1002, amount: 950}
      verdict: hold
      reasons: [over_limit]
