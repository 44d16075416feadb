// It is compiled with the flags of the kernels, so that it knows what they need, but itself uses
// only the instructions of every CPU. Python calls it before it loads them.

#ifdef __x86_64__
#define LAMINA_SPELL(macro) #macro
// A feature's macro is 1 if the compiler may use it, and otherwise stays a name.
#define LAMINA_NEED(macro, feature) \
  if (LAMINA_SPELL(macro)[0] == '1' && !__builtin_cpu_supports(feature)) return feature

extern "C" __attribute__((target("arch=x86-64"))) const char* lamina_missing_instructions() {
  __builtin_cpu_init();
  LAMINA_NEED(__SSE4_2__, "sse4.2");
  LAMINA_NEED(__AVX__, "avx");
  LAMINA_NEED(__AVX2__, "avx2");
  LAMINA_NEED(__FMA__, "fma");
  LAMINA_NEED(__BMI__, "bmi");
  LAMINA_NEED(__BMI2__, "bmi2");
  LAMINA_NEED(__AVX512F__, "avx512f");
  LAMINA_NEED(__AVX512VL__, "avx512vl");
  LAMINA_NEED(__AVX512BW__, "avx512bw");
  LAMINA_NEED(__AVX512DQ__, "avx512dq");
  LAMINA_NEED(__AVX512CD__, "avx512cd");
  LAMINA_NEED(__AVX512VBMI__, "avx512vbmi");
  LAMINA_NEED(__AVX512VBMI2__, "avx512vbmi2");
  LAMINA_NEED(__AVX512VNNI__, "avx512vnni");
  LAMINA_NEED(__AVX512IFMA__, "avx512ifma");
  LAMINA_NEED(__GFNI__, "gfni");
  return nullptr;
}
#else
extern "C" const char* lamina_missing_instructions() { return nullptr; }
#endif
