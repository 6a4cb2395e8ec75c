"""Makes the default font's arrows, hearts, stars and card suits, from the Noto fonts of Debian's fonts-noto-core."""
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

FOLDER = Path(__file__).parents[2] / "src/scene/visual/text"
NOTO = Path("/usr/share/fonts/truetype/noto")
SOURCES = ["NotoSansSymbols2-Regular.ttf", "NotoSansSymbols-Regular.ttf", "NotoSansMath-Regular.ttf"]
SYMBOLS = "←↑→↓↔↕↖↗↘↙▲▶▼◀△▷▽◁■□●○◆◇★☆♠♡♢♣♤♥♦♧❤✓✗"


def main() -> None:
    sources = [TTFont(NOTO / name) for name in SOURCES]
    text_font = TTFont(FOLDER / "NotoSans-Regular.ttf")
    glyphs, metrics, names = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (0, 0)}, {}
    for code in map(ord, SYMBOLS):
        source = next(font for font in sources if code in font.getBestCmap())
        outlines, original = source.getGlyphSet(), source.getBestCmap()[code]
        pen = TTGlyphPen(outlines)
        outlines[original].draw(pen)
        names[code] = f"uni{code:04X}"
        glyphs[names[code]], metrics[names[code]] = pen.glyph(), source["hmtx"][original]
        assert not glyphs[names[code]].isComposite(), chr(code)

    builder = FontBuilder(text_font["head"].unitsPerEm)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    # With the text's own ascent and descent, a symbol does not move the baseline of its line.
    ascent, descent = text_font["hhea"].ascent, text_font["hhea"].descent
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=descent, usWinAscent=ascent, usWinDescent=-descent, fsType=0)
    notices = " ".join(sorted({font["name"].getDebugName(0) for font in sources}))
    licence = sources[0]["name"].getDebugName(13)
    builder.setupNameTable({"familyName": "Multiplane Symbols", "styleName": "Regular", "copyright": notices, "licenseDescription": licence}, mac=False)
    builder.setupPost(keepGlyphNames=False)
    builder.updateHead(created=text_font["head"].created, modified=text_font["head"].modified)
    builder.font.recalcTimestamp = False
    builder.save(FOLDER / "Symbols.ttf")


main()
