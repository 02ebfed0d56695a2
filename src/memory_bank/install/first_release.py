"""The digest of the gist of each text that the first release wrote, by the digest that it recorded.

Later records hold both, so this table never grows. It lacks a user's plugins, which name their launcher.
"""

GIST_DIGESTS = {
    "2ae754cc66215cbe": "43ed42f2b23a17a1",  # .claude/rules/memory-bank.md
    "95fb35dd457f1a9d": "b891aa0baa7c736b",  # .cline/plugins/memory-bank.js
    "75481021c12170f4": "7efa5b49f6b0e261",  # .kilo/plugins/memory-bank.js
    "2a571519b774d115": "0d5b0e79fbfc64b7",  # .kilo/plugins/memory-bank.js with --mcp
    "e05e3bf47ef9d522": "9f7f0dcf3990f297",  # .opencode/plugins/memory-bank.js
    "3b69ad6f2324ab8a": "1489dac9eab6fa35",  # .pi/extensions/memory-bank.ts
    "8776bdf7f3a05e44": "d56b078709ffcf75",  # .windsurf/rules/memory-bank.md
    "d465b0dd751d6ed9": "5ddab585520b6282",  # adr/SKILL.md
    "011c47d9e4f3fa59": "4abc16fc5973bb15",  # commands/adr.md
    "a9da3b76b79264fe": "7d56e075b5cfce9e",  # commands/mb.md
    "f5e66f20b8ab0e63": "8026bf60d1a59e90",  # commands/test.md
    "6d03076e9cbd0f9f": "1089bbf76d70d317",  # mb/SKILL.md
    "ff17e567cff443e1": "43ed42f2b23a17a1",  # pointer block
    "146138fafa317085": "6ce5ae7e3374dc81",  # references/engineering.md
    "35e8323b2d1edfbd": "63e2173018008a1b",  # references/files.md
    "cacc3b73affb0e4d": "a775a4a238c88dab",  # references/map.md
    "7527b17acb8d0d00": "4fc9db0202cfa8b2",  # references/plan.md
    "243042407648c26f": "05c4799a26889ae8",  # references/reconcile.md
    "7f7cf4aa794aaa00": "f29a8900d8cb4218",  # references/settings.md
    "d7f8f69a75a92b4a": "3d2c21c1276cd955",  # references/verify.md
    "b717e8f7afc8436b": "5aad82771755c617",  # rules block: en, none
    "f951539840373635": "20bad2b748b9eacd",  # rules block: en, standard
    "6553b24b1c52bc27": "27cddf73d9ff493c",  # rules block: es, none
    "b0755b89bd290395": "a6852e80c448e23f",  # rules block: es, standard
    "cc64ce50f7006c86": "aed16f75f8aa42a3",  # rules block: ru, none
    "4cec65d25d99f790": "7a2ba5c5e6550d35",  # rules block: ru, standard
    "13a3263c0d7be555": "fc8861438332364a",  # rules block: zh, none
    "7bb53cf48ffaf150": "5f2894c45138b153",  # rules block: zh, standard
    "22d913c33503b3d0": "5aad82771755c617",  # rules file: en, none
    "4a52c2492503f31c": "20bad2b748b9eacd",  # rules file: en, standard
    "035f21b055632a7b": "27cddf73d9ff493c",  # rules file: es, none
    "2316bff4f1e52735": "a6852e80c448e23f",  # rules file: es, standard
    "5f21f2643d29dd2d": "aed16f75f8aa42a3",  # rules file: ru, none
    "6ccbf3b60cf3f2f2": "7a2ba5c5e6550d35",  # rules file: ru, standard
    "3b12b44c4c58d382": "fc8861438332364a",  # rules file: zh, none
    "6b0b035e1ee3136f": "5f2894c45138b153",  # rules file: zh, standard
    "95d5737fd45dadae": "edc7e94ea231df5d",  # rules/memory-bank.mdc
    "2b17b34d4ed0bb85": "6ba77fa1a976bed3",  # test/SKILL.md
    "6c1a7fff031b1ed5": "ceabfad7679767b4",  # workflows/adr.md
    "cafa458c3969473b": "e6ce2257aa381a53",  # workflows/mb.md
    "ce5acbad7b841e70": "714fffac53250c3c",  # workflows/test.md
}
