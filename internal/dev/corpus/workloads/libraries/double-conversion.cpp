// Prints doubles in three forms, and reads them back.
#include "double-conversion/double-conversion.h"

using namespace double_conversion;

int main() {
  const DoubleToStringConverter &printer = DoubleToStringConverter::EcmaScriptConverter();
  StringToDoubleConverter reader(0, 0, 0, "Infinity", "NaN");
  for (int round = 0; round < ROUNDS; round++) {
    unsigned sum = 0;
    for (int i = 0; i < 4000; i++) {
      unsigned long long bits = 900 + pick(250);
      for (int part = 0; part < 4; part++)
        bits = bits << 13 | pick(1 << 13);
      double value;
      memcpy(&value, &bits, sizeof value);
      char text[256];
      StringBuilder builder(text, sizeof text);
      printer.ToShortest(value, &builder);
      int read;
      if (reader.StringToDouble(text, builder.position(), &read) != value)
        return 1;
      printer.ToPrecision(value, 1 + i % 21, &builder);
      printer.ToFixed(value, i % 12, &builder);
      sum = sum * 3 + checksum(text, builder.position());
    }
    printf("%08x\n", sum);
  }
}
