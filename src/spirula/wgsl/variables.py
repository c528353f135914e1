"""Loads and stores of whole function variables.

A variable stands for a value that was loaded from it, or made in it, as long as it holds that
value. So a copy is written only where the value outlives it, and a store of what it already holds
is not written at all.
"""

from __future__ import annotations

from spirula.ir.values import Inst
from spirula.wgsl.body import Body, is_inert
from spirula.wgsl.memory import assignment
from spirula.wgsl.syntax import ASSIGNMENT, OTHER, Statement
from spirula.wgsl.terms import SIMPLE, Term
from spirula.wgsl.values import UNKNOWN, Value, Variable


def read_variable(body: Body, load: Value, variable: Variable) -> None:
    term = variable.term or body.declare(variable, None)
    body.touch(variable.region, 0)
    if variable.content == UNKNOWN:
        variable.content = load.identity
    load.identity = variable.content
    if load.inst.name and body.demands_name(load):
        body.define(load, term)
    else:
        _stand_for(body, variable, load)


def write_variable(body: Body, variable: Variable, source: Inst) -> None:
    value = body.usage.value(source)
    if variable.is_immutable:
        variable.uses -= 1
        body.define(variable, body.take_whole(source))
    elif variable.content != value.identity:
        _assign(body, variable, value, body.take_whole(source))
    elif value.is_inline:
        body.take_whole(source)


def define(body: Body, value: Value, term: Term) -> None:
    """As `Body.define`, but a value that is bound for a variable is made in that."""
    store = value.store
    if store is not None and term.level != SIMPLE and term.constant is None:
        variable = store.variable.resolved()
        if not variable.is_immutable and (value.uses > 1 or not body.awaits(variable.region)):
            _assign(body, variable, value, term)
            _stand_for(body, variable, value)
            return
    body.define(value, term)


def _assign(body: Body, variable: Variable, value: Value, term: Term) -> None:
    if variable.term is None:
        origin = value.origin if variable.writers == 1 else None
        variable.name = variable.name or (body.name_of(value) if origin is None else origin.name)
    if variable.term is None and variable.starts_with_store:
        body.declare(variable, term)
    else:
        target = variable.term or body.declare(variable, None)
        kind = ASSIGNMENT if is_inert(body.reads, body.writes) else OTHER
        body.touch(0, variable.region)
        body.statements.append(Statement(assignment(target, term), kind, target.text))
    body.contents.set(variable, value.identity)


def _stand_for(body: Body, variable: Variable, value: Value) -> None:
    value.term = variable.term
    value.home = variable
    if len(body.statements) == 0:
        body.line("")
    value.made_after = body.statements[-1]
