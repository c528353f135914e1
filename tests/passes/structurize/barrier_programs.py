"""Seeded GLSL in which values of every grade of uniformity flow to branches around barriers."""

HEAD = """#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint words[]; };
shared uint count;
uint kept = 1, trail = 0;
"""
VARIABLES = ["a", "b", "c", "pair.x", "pair.y", "kept"]
SOURCES = ["1", "2", "5", "gl_WorkGroupID.x", "count", "words[2]", "gl_LocalInvocationID.x"]


def generate(chance):
    helper, main = (_Writer(chance, in_main).block(0, ()) for in_main in (False, True))
    return f"""{HEAD}
uint helper(uint a, inout uint b) {{
    uint c = 3; uvec2 pair = uvec2(1, 2);
    {helper}
    return c;
}}
void work() {{
    uint a = 1, b = 2, c = 3; uvec2 pair = uvec2(1, 2);
    {main}
    trail += a + 3 * b + 5 * c + 7 * pair.x + 11 * pair.y;
}}
void main() {{
    if (gl_LocalInvocationID.x == 0) count = words[0];
    barrier();
    work();
    barrier(); // idle
    words[8 + gl_LocalInvocationID.x] = trail;
}}"""


class _Writer:
    def __init__(self, chance, in_main):
        self.chance = chance
        self.in_main = in_main

    def value(self):
        return self.chance.choice(VARIABLES * 2 + SOURCES)

    def block(self, depth, jumps):
        count = self.chance.randint(1, 5 - depth)
        return "\n".join(self.statement(depth, jumps) for _ in range(count))

    def statement(self, depth, jumps):
        choose = self.chance.choice
        kinds = ["assign", "assign", "barrier", "jump"] + ["call"] * self.in_main
        test = f"({self.value()} + {self.value()}) % 3"
        match choose(kinds + ["if", "loop", "switch"] * (depth < 3)):
            case "assign":
                return f"{choose(VARIABLES)} = {test}; trail = trail * 31 + {self.value()};"
            case "barrier":
                return "barrier(); // idle\n"
            case "call":
                return f"{choose(VARIABLES)} = helper({self.value()}, {choose('abc')});"
            case "jump":
                leave = "return" if self.in_main else f"return {self.value()}"
                return f"if ({test} == 0) {choose([leave, *jumps, *jumps])};"
            case "if":
                arms = self.block(depth + 1, jumps), self.block(depth + 1, jumps)
                return f"if ({test} == 0) {{ {arms[0]} }} else {{ {choose(['', arms[1]])} }}"
            case "loop":
                body, i = self.block(depth + 1, ("break", "continue")), f"i{depth}"
                return f"for (uint {i} = 0; {i} <= {test}; {i}++) {{ {body} }}"
            case "switch":
                first, second = (self.block(depth + 1, (*jumps, "break")) for _ in range(2))
                return f"switch ({test}) {{ case 0: {first} break; case 1: {second} break; }}"
