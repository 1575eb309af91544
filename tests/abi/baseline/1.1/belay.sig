#Signature file v4.1
#Version 

CLSS public final dev.belay.Activation
meth public boolean equals(java.lang.Object)
meth public int hashCode()
meth public java.lang.String toString()
meth public static dev.belay.Activation bipolarSigmoid(double)
meth public static dev.belay.Activation linear()
meth public static dev.belay.Activation relu()
meth public static dev.belay.Activation sigmoid()
meth public static dev.belay.Activation tanh()
supr java.lang.Object

CLSS public final dev.belay.Argument
innr public final static StructBuilder
meth public static dev.belay.Argument nullPointer()
meth public static dev.belay.Argument readOnly(dev.belay.DeviceArray)
meth public static dev.belay.Argument scratchBytes(long)
meth public static dev.belay.Argument table(java.util.List<?>)
meth public static dev.belay.Argument unsigned(long)
meth public static dev.belay.Argument$StructBuilder struct()
supr java.lang.Object

CLSS public final static dev.belay.Argument$StructBuilder
 outer dev.belay.Argument
meth public dev.belay.Argument build()
meth public dev.belay.Argument$StructBuilder addByte(byte)
meth public dev.belay.Argument$StructBuilder addDouble(double)
meth public dev.belay.Argument$StructBuilder addFloat(float)
meth public dev.belay.Argument$StructBuilder addInt(int)
meth public dev.belay.Argument$StructBuilder addLong(long)
meth public dev.belay.Argument$StructBuilder addPointer(java.lang.Object)
meth public dev.belay.Argument$StructBuilder addShort(short)
meth public dev.belay.Argument$StructBuilder align(int)
supr java.lang.Object

CLSS public abstract interface dev.belay.ArrayOperations
meth public !varargs dev.belay.Matrix column(double[])
meth public !varargs dev.belay.Matrix column(float[])
meth public dev.belay.DeviceBuffer buffer(dev.belay.ElementType,long)
meth public dev.belay.DeviceBuffer buffer(dev.belay.HostArray)
meth public dev.belay.Matrix constant(dev.belay.ElementType,long,long,double)
meth public dev.belay.Matrix constant(dev.belay.ElementType,long,long,long)
meth public dev.belay.Matrix identity(dev.belay.ElementType,long)
meth public dev.belay.Matrix matrix(dev.belay.ElementType,long,long,float[])
meth public dev.belay.Matrix matrix(double[][])
meth public dev.belay.Matrix matrix(float[][])
meth public dev.belay.Matrix matrix(long,long,dev.belay.HostArray)
meth public dev.belay.Matrix matrix(long,long,double[])
meth public dev.belay.Matrix matrix(long,long,float[])
meth public dev.belay.Matrix normal(dev.belay.ElementType,long,long,double,double,long)
meth public dev.belay.Matrix permutation(long,long)
meth public dev.belay.Matrix range(dev.belay.ElementType,double,double,double)
meth public dev.belay.Matrix range(long)
meth public dev.belay.Matrix uniform(dev.belay.ElementType,long,long,double,double,long)
meth public dev.belay.Matrix uniformIntegers(dev.belay.ElementType,long,long,long,long,long)
meth public dev.belay.Matrix zeros(dev.belay.ElementType,long,long)
meth public void assign(dev.belay.BufferView,dev.belay.BufferView)
meth public void fill(dev.belay.MatrixView,double)
meth public void fill(dev.belay.MatrixView,long)
meth public void fillIdentity(dev.belay.MatrixView)
meth public void fillNormal(dev.belay.MatrixView,double,double,long)
meth public void fillPermutation(dev.belay.MatrixView,long)
meth public void fillRange(dev.belay.MatrixView,double,double)
meth public void fillUniform(dev.belay.MatrixView,double,double,long)
meth public void fillUniformIntegers(dev.belay.MatrixView,long,long,long)
meth public void set(dev.belay.MatrixView,long,long,double)
meth public void set(dev.belay.MatrixView,long,long,long)
meth public void write(dev.belay.DeviceArray,dev.belay.HostArray)

CLSS public final dev.belay.Belay
meth public static java.lang.String version()
supr java.lang.Object

CLSS public dev.belay.BelayException
supr java.lang.RuntimeException

CLSS public final !enum dev.belay.BoundsChecks
fld public final static dev.belay.BoundsChecks OFF
fld public final static dev.belay.BoundsChecks REQUIRED
fld public final static dev.belay.BoundsChecks WHERE_POSSIBLE
meth public static dev.belay.BoundsChecks valueOf(java.lang.String)
meth public static dev.belay.BoundsChecks[] values()
supr java.lang.Enum<dev.belay.BoundsChecks>

CLSS public dev.belay.BufferView
meth public final dev.belay.BufferView slice(long,long)
meth public final java.lang.String toString()
meth public final long size()
supr dev.belay.DeviceArray

CLSS public final !enum dev.belay.Cell
fld public final static dev.belay.Cell GRU
fld public final static dev.belay.Cell LSTM
fld public final static dev.belay.Cell SUMMED_GATE
meth public static dev.belay.Cell valueOf(java.lang.String)
meth public static dev.belay.Cell[] values()
supr java.lang.Enum<dev.belay.Cell>

CLSS public final dev.belay.ClosedException
supr dev.belay.BelayException

CLSS public final dev.belay.CompileException
meth public int line()
meth public java.lang.String file()
meth public java.lang.String log()
meth public java.lang.String sourceLine()
supr dev.belay.BelayException

CLSS public final dev.belay.Context
intf java.lang.AutoCloseable
meth public boolean isHealthy()
meth public dev.belay.Device device()
meth public dev.belay.DeviceStream newStream()
meth public dev.belay.MemoryStats memoryStats()
meth public dev.belay.Profile profile(java.lang.Runnable)
meth public dev.belay.Scope scope()
meth public dev.belay.Scope scope(dev.belay.DeviceStream)
meth public java.lang.String toString()
meth public java.time.Duration time(java.lang.Runnable)
meth public static dev.belay.Context open(dev.belay.Device)
meth public static dev.belay.Context open(dev.belay.Device,dev.belay.ContextOptions)
meth public void await()
meth public void checkHealth()
meth public void close()
meth public void reserveKernelStackBytes(long)
meth public void setKernelHeapBytes(long)
meth public void trim()
supr java.lang.Object

CLSS public final dev.belay.ContextOptions
meth public dev.belay.ContextOptions withAllocationSites()
meth public dev.belay.ContextOptions withCpuThreads(int)
meth public dev.belay.ContextOptions withMemoryLimitBytes(long)
meth public static dev.belay.ContextOptions defaults()
supr java.lang.Object

CLSS public final !enum dev.belay.Crossover
fld public final static dev.belay.Crossover BLEND
fld public final static dev.belay.Crossover NONE
fld public final static dev.belay.Crossover ONE_POINT
fld public final static dev.belay.Crossover UNIFORM
meth public static dev.belay.Crossover valueOf(java.lang.String)
meth public static dev.belay.Crossover[] values()
supr java.lang.Enum<dev.belay.Crossover>

CLSS public final dev.belay.Device
meth public boolean equals(java.lang.Object)
meth public boolean isGpu()
meth public boolean isUsable()
meth public int hashCode()
meth public int processors()
meth public java.lang.String details()
meth public java.lang.String id()
meth public java.lang.String name()
meth public java.lang.String toString()
meth public java.util.Optional<java.lang.String> reason()
meth public long memoryBytes()
meth public static dev.belay.Device best()
meth public static dev.belay.Device cpu()
meth public static dev.belay.Device of(java.lang.String)
meth public static java.util.List<dev.belay.Device> all()
supr java.lang.Object

CLSS public abstract dev.belay.DeviceArray
meth public abstract long size()
meth public final byte[] toByteArray()
meth public final dev.belay.ElementType type()
meth public final double[] toDoubleArray()
meth public final float[] toFloatArray()
meth public final int[] toIntArray()
meth public final long[] toLongArray()
meth public final short[] toShortArray()
meth public final void read(dev.belay.HostArray)
supr dev.belay.DeviceObject

CLSS public final dev.belay.DeviceBuffer
intf dev.belay.Resource
meth public void close()
supr dev.belay.BufferView

CLSS public final dev.belay.DeviceLostException
supr dev.belay.BelayException

CLSS public abstract dev.belay.DeviceObject
meth public final dev.belay.Context context()
supr java.lang.Object

CLSS public final dev.belay.DeviceStream
intf dev.belay.Resource
meth public java.util.concurrent.CompletableFuture<java.lang.Void> whenDone()
meth public void await()
meth public void close()
supr dev.belay.DeviceObject

CLSS public final dev.belay.Distance
meth public java.lang.String toString()
meth public static dev.belay.Distance indel()
meth public static dev.belay.Distance levenshtein()
meth public static dev.belay.Distance osa()
supr java.lang.Object

CLSS public final dev.belay.DriverException
supr dev.belay.BelayException

CLSS public final dev.belay.Eigensystem
cons public init(dev.belay.Matrix,dev.belay.Matrix)
meth public dev.belay.Matrix values()
meth public dev.belay.Matrix vectors()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
supr java.lang.Record

CLSS public final !enum dev.belay.ElementType
fld public final static dev.belay.ElementType BF16
fld public final static dev.belay.ElementType F16
fld public final static dev.belay.ElementType F32
fld public final static dev.belay.ElementType F64
fld public final static dev.belay.ElementType I16
fld public final static dev.belay.ElementType I32
fld public final static dev.belay.ElementType I64
fld public final static dev.belay.ElementType I8
fld public final static dev.belay.ElementType U16
fld public final static dev.belay.ElementType U32
fld public final static dev.belay.ElementType U64
fld public final static dev.belay.ElementType U8
meth public int bytes()
meth public java.lang.String toString()
meth public static dev.belay.ElementType valueOf(java.lang.String)
meth public static dev.belay.ElementType[] values()
supr java.lang.Enum<dev.belay.ElementType>

CLSS public final dev.belay.ElementTypeException
supr dev.belay.BelayException

CLSS public final dev.belay.Event
intf dev.belay.Resource
meth public boolean isDone()
meth public java.time.Duration since(dev.belay.Event)
meth public void await()
meth public void close()
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.EvolutionOperations
meth public dev.belay.Matrix selectParents(dev.belay.MatrixView,dev.belay.Selection,long)
meth public void breedInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.Crossover,dev.belay.Mutation,long)
meth public void breedInto(dev.belay.Population,dev.belay.Population,dev.belay.MatrixView,dev.belay.Crossover,dev.belay.Mutation,long)
meth public void reset(dev.belay.Population,dev.belay.MatrixView)

CLSS public abstract interface dev.belay.Expr
meth public dev.belay.Expr abs()
meth public dev.belay.Expr acos()
meth public dev.belay.Expr acosh()
meth public dev.belay.Expr asin()
meth public dev.belay.Expr asinh()
meth public dev.belay.Expr atan()
meth public dev.belay.Expr atan2(dev.belay.Expr)
meth public dev.belay.Expr atan2(double)
meth public dev.belay.Expr atanh()
meth public dev.belay.Expr bipolarSigmoid(dev.belay.Expr)
meth public dev.belay.Expr bipolarSigmoid(double)
meth public dev.belay.Expr bitAnd(dev.belay.Expr)
meth public dev.belay.Expr bitAnd(long)
meth public dev.belay.Expr bitCount()
meth public dev.belay.Expr bitNot()
meth public dev.belay.Expr bitOr(dev.belay.Expr)
meth public dev.belay.Expr bitOr(long)
meth public dev.belay.Expr bitXor(dev.belay.Expr)
meth public dev.belay.Expr bitXor(long)
meth public dev.belay.Expr cast(dev.belay.ElementType)
meth public dev.belay.Expr cbrt()
meth public dev.belay.Expr ceil()
meth public dev.belay.Expr clamp(dev.belay.Expr,dev.belay.Expr)
meth public dev.belay.Expr clamp(double,double)
meth public dev.belay.Expr clamp(long,long)
meth public dev.belay.Expr copySign(dev.belay.Expr)
meth public dev.belay.Expr copySign(double)
meth public dev.belay.Expr cos()
meth public dev.belay.Expr cosh()
meth public dev.belay.Expr cospi()
meth public dev.belay.Expr dividedBy(dev.belay.Expr)
meth public dev.belay.Expr dividedBy(double)
meth public dev.belay.Expr dividedBy(long)
meth public dev.belay.Expr equalTo(dev.belay.Expr)
meth public dev.belay.Expr equalTo(double)
meth public dev.belay.Expr equalTo(long)
meth public dev.belay.Expr erf()
meth public dev.belay.Expr erfc()
meth public dev.belay.Expr erfcinv()
meth public dev.belay.Expr erfcx()
meth public dev.belay.Expr erfinv()
meth public dev.belay.Expr exp()
meth public dev.belay.Expr exp10()
meth public dev.belay.Expr exp2()
meth public dev.belay.Expr expm1()
meth public dev.belay.Expr fdim(dev.belay.Expr)
meth public dev.belay.Expr fdim(double)
meth public dev.belay.Expr fdivide(dev.belay.Expr)
meth public dev.belay.Expr fdivide(double)
meth public dev.belay.Expr floor()
meth public dev.belay.Expr floorDiv(dev.belay.Expr)
meth public dev.belay.Expr floorDiv(double)
meth public dev.belay.Expr floorDiv(long)
meth public dev.belay.Expr floorMod(dev.belay.Expr)
meth public dev.belay.Expr floorMod(double)
meth public dev.belay.Expr floorMod(long)
meth public dev.belay.Expr fma(dev.belay.Expr,dev.belay.Expr)
meth public dev.belay.Expr fma(double,double)
meth public dev.belay.Expr fmax(dev.belay.Expr)
meth public dev.belay.Expr fmax(double)
meth public dev.belay.Expr fmin(dev.belay.Expr)
meth public dev.belay.Expr fmin(double)
meth public dev.belay.Expr fmod(dev.belay.Expr)
meth public dev.belay.Expr fmod(double)
meth public dev.belay.Expr fmod(long)
meth public dev.belay.Expr greaterOrEqual(dev.belay.Expr)
meth public dev.belay.Expr greaterOrEqual(double)
meth public dev.belay.Expr greaterOrEqual(long)
meth public dev.belay.Expr greaterThan(dev.belay.Expr)
meth public dev.belay.Expr greaterThan(double)
meth public dev.belay.Expr greaterThan(long)
meth public dev.belay.Expr hypot(dev.belay.Expr)
meth public dev.belay.Expr hypot(double)
meth public dev.belay.Expr isFinite()
meth public dev.belay.Expr isNaN()
meth public dev.belay.Expr j0()
meth public dev.belay.Expr j1()
meth public dev.belay.Expr lessOrEqual(dev.belay.Expr)
meth public dev.belay.Expr lessOrEqual(double)
meth public dev.belay.Expr lessOrEqual(long)
meth public dev.belay.Expr lessThan(dev.belay.Expr)
meth public dev.belay.Expr lessThan(double)
meth public dev.belay.Expr lessThan(long)
meth public dev.belay.Expr lgamma()
meth public dev.belay.Expr log()
meth public dev.belay.Expr log10()
meth public dev.belay.Expr log1p()
meth public dev.belay.Expr log2()
meth public dev.belay.Expr logb()
meth public dev.belay.Expr max(dev.belay.Expr)
meth public dev.belay.Expr max(double)
meth public dev.belay.Expr max(long)
meth public dev.belay.Expr min(dev.belay.Expr)
meth public dev.belay.Expr min(double)
meth public dev.belay.Expr min(long)
meth public dev.belay.Expr minus(dev.belay.Expr)
meth public dev.belay.Expr minus(double)
meth public dev.belay.Expr minus(long)
meth public dev.belay.Expr negate()
meth public dev.belay.Expr nextAfter(dev.belay.Expr)
meth public dev.belay.Expr nextAfter(double)
meth public dev.belay.Expr normcdf()
meth public dev.belay.Expr normcdfinv()
meth public dev.belay.Expr notEqualTo(dev.belay.Expr)
meth public dev.belay.Expr notEqualTo(double)
meth public dev.belay.Expr notEqualTo(long)
meth public dev.belay.Expr plus(dev.belay.Expr)
meth public dev.belay.Expr plus(double)
meth public dev.belay.Expr plus(long)
meth public dev.belay.Expr pow(dev.belay.Expr)
meth public dev.belay.Expr pow(double)
meth public dev.belay.Expr rcbrt()
meth public dev.belay.Expr relu()
meth public dev.belay.Expr remainder(dev.belay.Expr)
meth public dev.belay.Expr remainder(double)
meth public dev.belay.Expr rint()
meth public dev.belay.Expr round()
meth public dev.belay.Expr rsqrt()
meth public dev.belay.Expr select(dev.belay.Expr,dev.belay.Expr)
meth public dev.belay.Expr select(double,double)
meth public dev.belay.Expr select(long,long)
meth public dev.belay.Expr shiftLeft(dev.belay.Expr)
meth public dev.belay.Expr shiftLeft(long)
meth public dev.belay.Expr shiftRight(dev.belay.Expr)
meth public dev.belay.Expr shiftRight(long)
meth public dev.belay.Expr sigmoid()
meth public dev.belay.Expr sin()
meth public dev.belay.Expr sinh()
meth public dev.belay.Expr sinpi()
meth public dev.belay.Expr sqrt()
meth public dev.belay.Expr tan()
meth public dev.belay.Expr tanh()
meth public dev.belay.Expr tgamma()
meth public dev.belay.Expr times(dev.belay.Expr)
meth public dev.belay.Expr times(double)
meth public dev.belay.Expr times(long)
meth public dev.belay.Expr trunc()
meth public dev.belay.Expr y0()
meth public dev.belay.Expr y1()
meth public static dev.belay.Expr of(double)
meth public static dev.belay.Expr of(long)

CLSS public abstract interface dev.belay.ExpressionOperations
meth public dev.belay.Matrix argMax(dev.belay.Expr)
meth public dev.belay.Matrix argMax(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix argMin(dev.belay.Expr)
meth public dev.belay.Matrix argMin(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix countNonFinite(dev.belay.Expr)
meth public dev.belay.Matrix countNonFinite(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix countNonZero(dev.belay.Expr)
meth public dev.belay.Matrix countNonZero(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix evaluate(dev.belay.Expr)
meth public dev.belay.Matrix max(dev.belay.Expr)
meth public dev.belay.Matrix max(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix mean(dev.belay.Expr)
meth public dev.belay.Matrix mean(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix min(dev.belay.Expr)
meth public dev.belay.Matrix min(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix norm(dev.belay.Expr)
meth public dev.belay.Matrix norm(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix softmax(dev.belay.Expr)
meth public dev.belay.Matrix softmax(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix sum(dev.belay.Expr)
meth public dev.belay.Matrix sum(dev.belay.Expr,dev.belay.Per)
meth public dev.belay.Matrix variance(dev.belay.Expr)
meth public dev.belay.Matrix variance(dev.belay.Expr,dev.belay.Per)
meth public void assign(dev.belay.MatrixView,dev.belay.Expr)

CLSS public final !enum dev.belay.Factorization
fld public final static dev.belay.Factorization CHOLESKY
fld public final static dev.belay.Factorization LU
meth public static dev.belay.Factorization valueOf(java.lang.String)
meth public static dev.belay.Factorization[] values()
supr java.lang.Enum<dev.belay.Factorization>

CLSS public final dev.belay.FileFormatException
supr dev.belay.BelayException

CLSS public final dev.belay.Grid
meth public dev.belay.Grid cooperative()
meth public dev.belay.Grid withBlock(int,int,int)
meth public dev.belay.Grid withSharedBytes(long)
meth public java.lang.String toString()
meth public static dev.belay.Grid blocks(long,long,long)
meth public static dev.belay.Grid covering(long)
meth public static dev.belay.Grid covering(long,long,long)
meth public static dev.belay.Grid of(long,int)
supr java.lang.Object

CLSS public final dev.belay.HostArray
meth public dev.belay.HostArray columnMajor()
meth public dev.belay.HostArray slice(int,int)
meth public static dev.belay.HostArray of(byte[])
meth public static dev.belay.HostArray of(byte[][])
meth public static dev.belay.HostArray of(double[])
meth public static dev.belay.HostArray of(double[][])
meth public static dev.belay.HostArray of(float[])
meth public static dev.belay.HostArray of(float[][])
meth public static dev.belay.HostArray of(int[])
meth public static dev.belay.HostArray of(int[][])
meth public static dev.belay.HostArray of(java.nio.Buffer)
meth public static dev.belay.HostArray of(long[])
meth public static dev.belay.HostArray of(long[][])
meth public static dev.belay.HostArray of(short[])
meth public static dev.belay.HostArray of(short[][])
supr java.lang.Object

CLSS public abstract interface dev.belay.IndexingOperations
meth public !varargs dev.belay.Matrix concatenateColumns(dev.belay.MatrixView[])
meth public !varargs dev.belay.Matrix concatenateRows(dev.belay.MatrixView[])
meth public dev.belay.Matrix gather(dev.belay.MatrixView,dev.belay.DeviceArray)
meth public dev.belay.Matrix gather(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.Per)
meth public dev.belay.Matrix gatherColumns(dev.belay.MatrixView,dev.belay.DeviceArray)
meth public dev.belay.Matrix gatherRows(dev.belay.MatrixView,dev.belay.DeviceArray)
meth public dev.belay.Matrix indicesWhere(dev.belay.Expr)
meth public dev.belay.Matrix rowsWhere(dev.belay.MatrixView,dev.belay.Expr)
meth public void scatter(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView)
meth public void scatter(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView,dev.belay.Per)
meth public void scatterAdd(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView)
meth public void scatterAdd(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView,dev.belay.Per)
meth public void scatterAddRows(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView)
meth public void scatterRows(dev.belay.MatrixView,dev.belay.DeviceArray,dev.belay.MatrixView)

CLSS public final dev.belay.Join
intf dev.belay.Resource
meth public boolean isDone()
meth public double progress()
meth public java.util.List<dev.belay.Match> nextBatch()
meth public long matchCount()
meth public void cancel()
meth public void close()
supr dev.belay.DeviceObject

CLSS public final dev.belay.Kernel
meth public dev.belay.KernelModule module()
meth public dev.belay.SignatureOrigin signatureOrigin()
meth public int checkedAccesses()
meth public java.lang.String name()
meth public java.lang.String signature()
meth public java.lang.String toString()
meth public java.util.List<java.lang.String> gaps()
meth public java.util.List<java.lang.String> lookups()
meth public long provedLaunches()
supr java.lang.Object

CLSS public final dev.belay.KernelFaultException
supr dev.belay.BelayException

CLSS public final dev.belay.KernelModule
intf dev.belay.Resource
meth public dev.belay.Kernel kernel(java.lang.String)
meth public java.lang.String log()
meth public java.util.List<dev.belay.Kernel> kernels()
meth public void close()
meth public void read(java.lang.String,dev.belay.HostArray)
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.KernelOperations
meth public !varargs void launch(dev.belay.Kernel,dev.belay.Grid,java.lang.Object[])
meth public dev.belay.KernelModule compile(dev.belay.ModuleSource)
meth public dev.belay.KernelModule compile(java.lang.String)
meth public void write(dev.belay.KernelModule,java.lang.String,dev.belay.HostArray)

CLSS public final dev.belay.LimitException
supr dev.belay.BelayException

CLSS public final dev.belay.LoadedMlp
cons public init(dev.belay.Mlp,dev.belay.Matrix)
meth public dev.belay.Matrix weights()
meth public dev.belay.Mlp mlp()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
supr java.lang.Record

CLSS public final !enum dev.belay.Loss
fld public final static dev.belay.Loss HALF_SUM_OF_SQUARES
fld public final static dev.belay.Loss MEAN_SQUARE
meth public static dev.belay.Loss valueOf(java.lang.String)
meth public static dev.belay.Loss[] values()
supr java.lang.Enum<dev.belay.Loss>

CLSS public final dev.belay.Match
cons public init(int,int,float)
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
meth public float score()
meth public int left()
meth public int right()
meth public static int[] clusters(java.util.List<dev.belay.Match>,int)
meth public static java.util.List<dev.belay.Match> oneToOne(java.util.List<dev.belay.Match>)
supr java.lang.Record

CLSS public final dev.belay.MatchQuery
intf java.io.Serializable
meth public boolean equals(java.lang.Object)
meth public boolean ignoresBlanks()
meth public dev.belay.MatchQuery atLeast(double)
meth public dev.belay.MatchQuery best(int)
meth public dev.belay.MatchQuery ignoringBlanks()
meth public dev.belay.MatchQuery withMaxMatches(long)
meth public dev.belay.MatchQuery withinEdits(int)
meth public dev.belay.Similarity similarity()
meth public double threshold()
meth public int bestCount()
meth public int hashCode()
meth public java.lang.String toString()
meth public java.util.OptionalInt maxEdits()
meth public long maxMatches()
supr java.lang.Object

CLSS public final dev.belay.Matrix
intf dev.belay.Resource
meth public void close()
supr dev.belay.MatrixView

CLSS public final dev.belay.MatrixBatch
meth public dev.belay.MatrixBatch transpose()
meth public dev.belay.MatrixView get(long)
meth public java.lang.String toString()
meth public long count()
supr java.lang.Object

CLSS public abstract interface dev.belay.MatrixFileOperations
meth public dev.belay.Matrix loadMatrix(java.nio.file.Path)
meth public dev.belay.Matrix loadMatrix(java.nio.file.Path,java.lang.String)
meth public java.util.Map<java.lang.String,dev.belay.Matrix> loadMatrices(java.nio.file.Path)
meth public void saveMatrices(java.nio.file.Path,java.util.Map<java.lang.String,? extends dev.belay.MatrixView>)
meth public void saveMatrix(java.nio.file.Path,dev.belay.MatrixView)
meth public void saveMatrix(java.nio.file.Path,java.lang.String,dev.belay.MatrixView)

CLSS public abstract interface dev.belay.MatrixOperand
meth public abstract dev.belay.ElementType type()
meth public abstract dev.belay.MatrixOperand transpose()
meth public abstract long columns()
meth public abstract long rows()

CLSS public dev.belay.MatrixView
intf dev.belay.Expr
intf dev.belay.MatrixOperand
meth public final dev.belay.MatrixBatch batch(long)
meth public final dev.belay.MatrixView sliceColumns(long,long)
meth public final dev.belay.MatrixView sliceRows(long,long)
meth public final dev.belay.MatrixView transpose()
meth public final double get(long,long)
meth public final double toDouble()
meth public final double[][] toDoubleRows()
meth public final float[][] toFloatRows()
meth public final int[][] toIntRows()
meth public final java.lang.String toString()
meth public final long columns()
meth public final long rows()
meth public final long size()
meth public final long[][] toLongRows()
supr dev.belay.DeviceArray

CLSS public final dev.belay.MemoryExhaustedException
supr dev.belay.BelayException

CLSS public final dev.belay.MemoryStats
meth public java.lang.String toString()
meth public long allocations()
meth public long limitBytes()
meth public long peakUsedBytes()
meth public long pooledBytes()
meth public long stagingBytes()
meth public long usedBytes()
supr java.lang.Object

CLSS public final dev.belay.Mlp
meth public boolean equals(java.lang.Object)
meth public dev.belay.Mlp biasedLayer(int,dev.belay.Activation)
meth public dev.belay.Mlp layer(int,dev.belay.Activation)
meth public dev.belay.Mlp withCoarseActivations()
meth public int hashCode()
meth public int inputs()
meth public int outputs()
meth public java.lang.String toString()
meth public long weightCount()
meth public static dev.belay.Mlp withInputs(int)
meth public void save(dev.belay.MatrixView,java.nio.file.Path)
supr java.lang.Object

CLSS public abstract interface dev.belay.MlpOperations
meth public dev.belay.LoadedMlp loadMlp(java.nio.file.Path)
meth public dev.belay.Matrix errors(dev.belay.Mlp,dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.Loss)
meth public dev.belay.Matrix predict(dev.belay.Mlp,dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix step(dev.belay.Mlp,dev.belay.MatrixView,dev.belay.MatrixView)
meth public void stepInto(dev.belay.MatrixView,dev.belay.Mlp,dev.belay.MatrixView,dev.belay.MatrixView)

CLSS public final dev.belay.ModuleSource
meth public dev.belay.ModuleSource unchecked()
meth public dev.belay.ModuleSource withChecks(dev.belay.BoundsChecks)
meth public dev.belay.ModuleSource withDefine(java.lang.String,java.lang.Object)
meth public dev.belay.ModuleSource withHeader(java.lang.String,java.lang.String)
meth public dev.belay.ModuleSource withIncludeFolder(java.nio.file.Path)
meth public dev.belay.ModuleSource withInstance(java.lang.String)
meth public dev.belay.ModuleSource withName(java.lang.String)
meth public dev.belay.ModuleSource withOption(java.lang.String)
meth public dev.belay.ModuleSource withRaceChecks()
meth public dev.belay.ModuleSource withTimeLimit(java.time.Duration)
meth public java.lang.String toString()
meth public static dev.belay.ModuleSource compiled(byte[])
meth public static dev.belay.ModuleSource cuda(java.lang.String)
meth public static dev.belay.ModuleSource file(java.nio.file.Path)
meth public static dev.belay.ModuleSource ptx(java.lang.String)
meth public static dev.belay.ModuleSource resource(java.lang.Class<?>,java.lang.String)
supr java.lang.Object

CLSS public final dev.belay.Mutation
meth public boolean equals(java.lang.Object)
meth public int hashCode()
meth public java.lang.String toString()
meth public static dev.belay.Mutation addNoise(double,double)
meth public static dev.belay.Mutation insertInput(int,double,double)
meth public static dev.belay.Mutation insertNeuron(int,double,double)
meth public static dev.belay.Mutation insertOutput(int,double,double)
meth public static dev.belay.Mutation none()
meth public static dev.belay.Mutation nudgeWeight(long,double,double)
meth public static dev.belay.Mutation removeInput(int)
meth public static dev.belay.Mutation removeNeuron(int)
meth public static dev.belay.Mutation removeOutput(int)
supr java.lang.Object

CLSS public final dev.belay.Neighbors
cons public init(dev.belay.Matrix,dev.belay.Matrix)
meth public dev.belay.Matrix indices()
meth public dev.belay.Matrix scores()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
supr java.lang.Record

CLSS public final dev.belay.Network
intf dev.belay.Resource
meth public dev.belay.NetworkShape shape()
meth public float[] toFloatArray(dev.belay.NetworkPart)
meth public java.lang.String toString()
meth public void close()
meth public void read(dev.belay.NetworkPart,dev.belay.HostArray)
meth public void save(java.nio.file.Path)
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.NetworkOperations
meth public dev.belay.Matrix run(dev.belay.Network,dev.belay.MatrixView)
meth public dev.belay.Network loadNetwork(java.nio.file.Path)
meth public dev.belay.Network mutate(dev.belay.Network,dev.belay.Mutation,long)
meth public dev.belay.Network network(dev.belay.NetworkShape)
meth public dev.belay.Network network(dev.belay.NetworkShape,java.util.Map<dev.belay.NetworkPart,dev.belay.HostArray>)
meth public float[] step(dev.belay.Network,float[])
meth public void reset(dev.belay.Network)
meth public void stepInto(float[],dev.belay.Network,float[])
meth public void write(dev.belay.Network,dev.belay.NetworkPart,dev.belay.HostArray)

CLSS public final !enum dev.belay.NetworkPart
fld public final static dev.belay.NetworkPart BIAS_HH
fld public final static dev.belay.NetworkPart BIAS_IH
fld public final static dev.belay.NetworkPart CELL_STATE
fld public final static dev.belay.NetworkPart HIDDEN_STATE
fld public final static dev.belay.NetworkPart READOUT
fld public final static dev.belay.NetworkPart READOUT_BIAS
fld public final static dev.belay.NetworkPart U_CHANGE
fld public final static dev.belay.NetworkPart U_IN
fld public final static dev.belay.NetworkPart U_OUT
fld public final static dev.belay.NetworkPart WEIGHTS
fld public final static dev.belay.NetworkPart WEIGHT_HH
fld public final static dev.belay.NetworkPart WEIGHT_IH
fld public final static dev.belay.NetworkPart W_CHANGE
fld public final static dev.belay.NetworkPart W_IN
fld public final static dev.belay.NetworkPart W_OUT
meth public static dev.belay.NetworkPart valueOf(java.lang.String)
meth public static dev.belay.NetworkPart[] values()
supr java.lang.Enum<dev.belay.NetworkPart>

CLSS public final dev.belay.NetworkShape
cons public init(dev.belay.Cell,int,int,int)
meth public dev.belay.Cell cell()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
meth public int inputs()
meth public int neurons()
meth public int outputs()
meth public long weightCount()
supr java.lang.Record

CLSS public final dev.belay.Normalization
intf java.io.Serializable
meth public boolean equals(java.lang.Object)
meth public dev.belay.Normalization droppingAccents()
meth public dev.belay.Normalization sortingTokens()
meth public dev.belay.Normalization splittingCamelCase()
meth public int hashCode()
meth public java.lang.String toString()
meth public static dev.belay.Normalization none()
meth public static dev.belay.Normalization words()
supr java.lang.Object

CLSS public final dev.belay.Offspring
cons public init(int,dev.belay.Mutation)
meth public dev.belay.Mutation mutation()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
meth public int parent()
meth public static dev.belay.Offspring copyOf(int)
supr java.lang.Record

CLSS public final !enum dev.belay.Order
fld public final static dev.belay.Order ASCENDING
fld public final static dev.belay.Order DESCENDING
meth public static dev.belay.Order valueOf(java.lang.String)
meth public static dev.belay.Order[] values()
supr java.lang.Enum<dev.belay.Order>

CLSS public abstract interface dev.belay.OrderingOperations
meth public !varargs dev.belay.Matrix quantiles(dev.belay.MatrixView,double[])
meth public dev.belay.Matrix argSort(dev.belay.MatrixView)
meth public dev.belay.Matrix argSort(dev.belay.MatrixView,dev.belay.Order)
meth public dev.belay.Matrix argSort(dev.belay.MatrixView,dev.belay.Order,dev.belay.Per)
meth public dev.belay.Matrix cumulativeSum(dev.belay.MatrixView)
meth public dev.belay.Matrix cumulativeSum(dev.belay.MatrixView,dev.belay.Per)
meth public dev.belay.Matrix histogram(dev.belay.MatrixView,long,double,double)
meth public dev.belay.Matrix histogram(dev.belay.MatrixView,long,double,double,dev.belay.Per)
meth public dev.belay.Matrix quantiles(dev.belay.MatrixView,double[],dev.belay.Per)
meth public dev.belay.Matrix sort(dev.belay.MatrixView)
meth public dev.belay.Matrix sort(dev.belay.MatrixView,dev.belay.Order)
meth public dev.belay.Matrix sort(dev.belay.MatrixView,dev.belay.Order,dev.belay.Per)
meth public dev.belay.Top topK(dev.belay.MatrixView,long)
meth public dev.belay.Top topK(dev.belay.MatrixView,long,dev.belay.Order)
meth public dev.belay.Top topK(dev.belay.MatrixView,long,dev.belay.Order,dev.belay.Per)

CLSS public final !enum dev.belay.Per
fld public final static dev.belay.Per COLUMN
fld public final static dev.belay.Per MATRIX
fld public final static dev.belay.Per ROW
meth public static dev.belay.Per valueOf(java.lang.String)
meth public static dev.belay.Per[] values()
supr java.lang.Enum<dev.belay.Per>

CLSS public final dev.belay.Population
intf dev.belay.Resource
meth public dev.belay.NetworkShape shape(int)
meth public int inputs()
meth public int outputs()
meth public int size()
meth public java.lang.String toString()
meth public long weightCount()
meth public void close()
meth public void save(java.nio.file.Path)
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.PopulationOperations
meth public dev.belay.Matrix errors(dev.belay.Population,dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix errors(dev.belay.Population,dev.belay.MatrixView,dev.belay.MatrixView,long)
meth public dev.belay.Matrix run(dev.belay.Population,dev.belay.MatrixView)
meth public dev.belay.Matrix step(dev.belay.Population,dev.belay.MatrixView)
meth public dev.belay.Matrix weights(dev.belay.Population)
meth public dev.belay.Network member(dev.belay.Population,int)
meth public dev.belay.Population breed(dev.belay.Population,java.util.List<dev.belay.Offspring>,long)
meth public dev.belay.Population loadPopulation(java.nio.file.Path)
meth public dev.belay.Population population(java.util.List<dev.belay.NetworkShape>)
meth public dev.belay.Population populationOf(java.util.List<dev.belay.Network>)
meth public void fillUniform(dev.belay.Population,double,double,long)
meth public void reset(dev.belay.Population)
meth public void setWeights(dev.belay.Population,dev.belay.MatrixView)
meth public void stepInto(dev.belay.MatrixView,dev.belay.Population,dev.belay.MatrixView)

CLSS public abstract interface dev.belay.ProductOperations
meth public dev.belay.Matrix compareRows(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.VectorMetric)
meth public dev.belay.Matrix dot(dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix matmul(dev.belay.MatrixBatch,dev.belay.MatrixBatch)
meth public dev.belay.Matrix matmul(dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix matmul(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.ProductPrecision)
meth public dev.belay.Neighbors nearestRows(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.VectorMetric,int)
meth public void matmulInto(dev.belay.MatrixBatch,dev.belay.MatrixBatch,dev.belay.MatrixBatch)
meth public void matmulInto(dev.belay.MatrixBatch,dev.belay.MatrixBatch,dev.belay.MatrixBatch,double,double)
meth public void matmulInto(dev.belay.MatrixBatch,dev.belay.MatrixBatch,dev.belay.MatrixBatch,double,double,dev.belay.ProductPrecision)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixView)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixView,double,double)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixView,double,double,dev.belay.ProductPrecision)

CLSS public final !enum dev.belay.ProductPrecision
fld public final static dev.belay.ProductPrecision FULL
fld public final static dev.belay.ProductPrecision TF32
meth public static dev.belay.ProductPrecision valueOf(java.lang.String)
meth public static dev.belay.ProductPrecision[] values()
supr java.lang.Enum<dev.belay.ProductPrecision>

CLSS public final dev.belay.Profile
innr public final static !enum Activity
innr public final static Row
meth public java.lang.String toString()
meth public java.lang.String trace()
meth public java.util.List<dev.belay.Profile$Row> rows()
supr java.lang.Object

CLSS public final static !enum dev.belay.Profile$Activity
 outer dev.belay.Profile
fld public final static dev.belay.Profile$Activity CALL
fld public final static dev.belay.Profile$Activity COMPILE
fld public final static dev.belay.Profile$Activity COPY
fld public final static dev.belay.Profile$Activity DOWNLOAD
fld public final static dev.belay.Profile$Activity LAUNCH
fld public final static dev.belay.Profile$Activity UPLOAD
fld public final static dev.belay.Profile$Activity ZERO
meth public static dev.belay.Profile$Activity valueOf(java.lang.String)
meth public static dev.belay.Profile$Activity[] values()
supr java.lang.Enum<dev.belay.Profile$Activity>

CLSS public final static dev.belay.Profile$Row
 outer dev.belay.Profile
cons public init(dev.belay.Profile$Activity,java.lang.String,long,java.time.Duration,java.time.Duration,long)
meth public dev.belay.Profile$Activity activity()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
meth public java.lang.String name()
meth public java.time.Duration deviceTime()
meth public java.time.Duration hostTime()
meth public long bytes()
meth public long count()
supr java.lang.Record

CLSS public abstract interface dev.belay.RearrangeOperations
meth public dev.belay.DeviceBuffer copyOf(dev.belay.BufferView)
meth public dev.belay.DeviceBuffer flatten(dev.belay.MatrixView)
meth public dev.belay.Matrix copyOf(dev.belay.MatrixView)
meth public dev.belay.Matrix gatherRows(dev.belay.MatrixView,dev.belay.BufferView)
meth public dev.belay.Matrix insertColumns(dev.belay.MatrixView,long,dev.belay.MatrixView)
meth public dev.belay.Matrix insertRows(dev.belay.MatrixView,long,dev.belay.MatrixView)
meth public dev.belay.Matrix removeColumns(dev.belay.MatrixView,long,long)
meth public dev.belay.Matrix removeRows(dev.belay.MatrixView,long,long)
meth public dev.belay.Matrix reshape(dev.belay.DeviceArray,long,long)

CLSS public final dev.belay.RecordField
meth public dev.belay.RecordField weighted(double)
meth public static dev.belay.RecordField of(dev.belay.StringSet)
meth public static dev.belay.RecordField of(dev.belay.StringSet,dev.belay.Similarity)
meth public static dev.belay.RecordField of(dev.belay.StringSet,dev.belay.StringSet)
meth public static dev.belay.RecordField of(dev.belay.StringSet,dev.belay.StringSet,dev.belay.Similarity)
supr java.lang.Object

CLSS public abstract interface dev.belay.RecordOperations
meth public dev.belay.Join joinRecords(java.util.List<dev.belay.RecordField>,dev.belay.MatchQuery)
meth public dev.belay.Join joinRecordsWithin(java.util.List<dev.belay.RecordField>,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> matchRecords(java.util.List<dev.belay.RecordField>,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> matchRecordsWithin(java.util.List<dev.belay.RecordField>,dev.belay.MatchQuery)

CLSS public final dev.belay.Recording
fld public final static long SEED_STEP = -7046029254386353131
intf dev.belay.Resource
meth public void close()
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.RecordingOperations
meth public dev.belay.Recording record(java.util.function.Consumer<dev.belay.Scope>)
meth public dev.belay.Recording share(dev.belay.Recording)
meth public void replay(dev.belay.Recording)
meth public void replay(dev.belay.Recording,long)

CLSS public abstract interface dev.belay.Resource
intf java.lang.AutoCloseable
meth public abstract void close()

CLSS public final dev.belay.Scope
intf dev.belay.ArrayOperations
intf dev.belay.EvolutionOperations
intf dev.belay.ExpressionOperations
intf dev.belay.IndexingOperations
intf dev.belay.KernelOperations
intf dev.belay.MatrixFileOperations
intf dev.belay.MlpOperations
intf dev.belay.NetworkOperations
intf dev.belay.OrderingOperations
intf dev.belay.PopulationOperations
intf dev.belay.ProductOperations
intf dev.belay.RearrangeOperations
intf dev.belay.RecordOperations
intf dev.belay.RecordingOperations
intf dev.belay.SolverOperations
intf dev.belay.SparseOperations
intf dev.belay.StringOperations
intf java.lang.AutoCloseable
meth public <%0 extends dev.belay.DeviceObject & dev.belay.Resource> {%%0} keep({%%0})
meth public dev.belay.Context context()
meth public dev.belay.DeviceBuffer share(dev.belay.DeviceBuffer)
meth public dev.belay.Event mark()
meth public dev.belay.KernelModule share(dev.belay.KernelModule)
meth public dev.belay.Matrix share(dev.belay.Matrix)
meth public dev.belay.Network share(dev.belay.Network)
meth public dev.belay.Population share(dev.belay.Population)
meth public dev.belay.Scope scope()
meth public dev.belay.StringSet share(dev.belay.StringSet)
meth public java.util.concurrent.CompletableFuture<java.lang.Void> whenDone()
meth public void await()
meth public void close()
meth public void runAfter(dev.belay.Event)
supr java.lang.Object

CLSS public final dev.belay.SearchIndex
innr public final static Hit
intf dev.belay.Resource
meth public boolean remove(long)
meth public dev.belay.Normalization normalization()
meth public int size()
meth public java.lang.String toString()
meth public java.util.List<dev.belay.SearchIndex$Hit> search(java.lang.String,dev.belay.MatchQuery)
meth public long add(java.lang.String)
meth public long add(java.util.List<java.lang.String>)
meth public void close()
supr dev.belay.DeviceObject

CLSS public final static dev.belay.SearchIndex$Hit
 outer dev.belay.SearchIndex
cons public init(long,float)
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
meth public float score()
meth public long id()
supr java.lang.Record

CLSS public final dev.belay.Selection
meth public boolean equals(java.lang.Object)
meth public dev.belay.Selection withElites(int)
meth public int hashCode()
meth public java.lang.String toString()
meth public static dev.belay.Selection tournament(int)
meth public static dev.belay.Selection truncation(int)
supr java.lang.Object

CLSS public final dev.belay.ShapeException
supr dev.belay.BelayException

CLSS public final !enum dev.belay.SignatureOrigin
fld public final static dev.belay.SignatureOrigin COMPILER
fld public final static dev.belay.SignatureOrigin MANGLED_NAME
fld public final static dev.belay.SignatureOrigin SIZES
meth public static dev.belay.SignatureOrigin valueOf(java.lang.String)
meth public static dev.belay.SignatureOrigin[] values()
supr java.lang.Enum<dev.belay.SignatureOrigin>

CLSS public final dev.belay.Similarity
intf java.io.Serializable
meth public boolean equals(java.lang.Object)
meth public dev.belay.MatchQuery atLeast(double)
meth public dev.belay.MatchQuery best(int)
meth public dev.belay.MatchQuery withinEdits(int)
meth public int hashCode()
meth public java.lang.String toString()
meth public static dev.belay.Similarity indel()
meth public static dev.belay.Similarity jaro()
meth public static dev.belay.Similarity jaroWinkler()
meth public static dev.belay.Similarity levenshtein()
meth public static dev.belay.Similarity mongeElkan()
meth public static dev.belay.Similarity mongeElkanJaroWinkler()
meth public static dev.belay.Similarity ngramCosine()
meth public static dev.belay.Similarity osa()
meth public static dev.belay.Similarity tokenJaccard()
supr java.lang.Object

CLSS public abstract interface dev.belay.SolverOperations
meth public dev.belay.Eigensystem eigenSymmetric(dev.belay.MatrixView)
meth public dev.belay.Matrix leastSquares(dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix solve(dev.belay.MatrixBatch,dev.belay.MatrixBatch)
meth public dev.belay.Matrix solve(dev.belay.MatrixBatch,dev.belay.MatrixBatch,dev.belay.Factorization)
meth public dev.belay.Matrix solve(dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix solve(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.Factorization)
meth public dev.belay.Svd svd(dev.belay.MatrixView)

CLSS public final dev.belay.SparseMatrix
intf dev.belay.Resource
meth public void close()
supr dev.belay.SparseView

CLSS public abstract interface dev.belay.SparseOperations
meth public dev.belay.Matrix columnIndices(dev.belay.SparseView)
meth public dev.belay.Matrix matmul(dev.belay.MatrixOperand,dev.belay.MatrixView)
meth public dev.belay.Matrix matmul(dev.belay.MatrixView,dev.belay.MatrixOperand)
meth public dev.belay.Matrix rowIndices(dev.belay.SparseView)
meth public dev.belay.Matrix sampledMatmul(dev.belay.SparseView,dev.belay.MatrixView,dev.belay.MatrixView)
meth public dev.belay.Matrix toDense(dev.belay.SparseView)
meth public dev.belay.SparseMatrix share(dev.belay.SparseMatrix)
meth public dev.belay.SparseMatrix sparseMatrix(long,long,dev.belay.DeviceArray,dev.belay.DeviceArray,dev.belay.DeviceArray)
meth public dev.belay.SparseMatrix sparseMatrix(long,long,int[],int[],double[])
meth public dev.belay.SparseMatrix sparseMatrix(long,long,int[],int[],float[])
meth public dev.belay.SparseMatrix withValues(dev.belay.SparseMatrix,dev.belay.MatrixView)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixOperand,dev.belay.MatrixView)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixOperand,dev.belay.MatrixView,double,double)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixOperand)
meth public void matmulInto(dev.belay.MatrixView,dev.belay.MatrixView,dev.belay.MatrixOperand,double,double)

CLSS public dev.belay.SparseView
intf dev.belay.MatrixOperand
meth public final dev.belay.ElementType type()
meth public final dev.belay.MatrixView values()
meth public final dev.belay.SparseView transpose()
meth public final java.lang.String toString()
meth public final long columns()
meth public final long entryCount()
meth public final long rows()
supr dev.belay.DeviceObject

CLSS public abstract interface dev.belay.StringOperations
meth public dev.belay.Join join(dev.belay.StringSet,dev.belay.StringSet,dev.belay.MatchQuery)
meth public dev.belay.Join joinWithin(dev.belay.StringSet,dev.belay.MatchQuery)
meth public dev.belay.Matrix distances(dev.belay.StringSet,dev.belay.StringSet,dev.belay.Distance)
meth public dev.belay.Matrix pairedDistances(dev.belay.StringSet,dev.belay.StringSet,dev.belay.Distance)
meth public dev.belay.Matrix pairedDistances(dev.belay.StringSet,dev.belay.StringSet,int[],int[],dev.belay.Distance)
meth public dev.belay.Matrix pairedSimilarities(dev.belay.StringSet,dev.belay.StringSet,dev.belay.Similarity)
meth public dev.belay.Matrix pairedSimilarities(dev.belay.StringSet,dev.belay.StringSet,int[],int[],dev.belay.Similarity)
meth public dev.belay.Matrix similarities(dev.belay.StringSet,dev.belay.StringSet,dev.belay.Similarity)
meth public dev.belay.SearchIndex searchIndex(dev.belay.Normalization)
meth public dev.belay.StringSet strings(java.util.List<java.lang.String>,dev.belay.Normalization)
meth public dev.belay.StringSet strings(java.util.List<java.lang.String>,dev.belay.Normalization,long[])
meth public java.util.List<dev.belay.Match> match(dev.belay.StringSet,dev.belay.StringSet,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> matchWithin(dev.belay.StringSet,dev.belay.MatchQuery)
meth public void distancesInto(dev.belay.MatrixView,dev.belay.StringSet,dev.belay.StringSet,dev.belay.Distance)
meth public void similaritiesInto(dev.belay.MatrixView,dev.belay.StringSet,dev.belay.StringSet,dev.belay.Similarity)

CLSS public final dev.belay.StringSet
intf dev.belay.Resource
meth public boolean isGrouped()
meth public dev.belay.Normalization normalization()
meth public int size()
meth public java.lang.String get(int)
meth public java.lang.String toString()
meth public java.util.List<dev.belay.Match> search(java.lang.String,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> search(java.lang.String,long,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> search(java.util.List<java.lang.String>,dev.belay.MatchQuery)
meth public java.util.List<dev.belay.Match> search(java.util.List<java.lang.String>,long[],dev.belay.MatchQuery)
meth public void close()
supr dev.belay.DeviceObject

CLSS public final dev.belay.Svd
cons public init(dev.belay.Matrix,dev.belay.Matrix,dev.belay.Matrix)
meth public dev.belay.Matrix singularValues()
meth public dev.belay.Matrix u()
meth public dev.belay.Matrix vt()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
supr java.lang.Record

CLSS public final dev.belay.Top
cons public init(dev.belay.Matrix,dev.belay.Matrix)
meth public dev.belay.Matrix indices()
meth public dev.belay.Matrix values()
meth public final boolean equals(java.lang.Object)
meth public final int hashCode()
meth public final java.lang.String toString()
supr java.lang.Record

CLSS public final dev.belay.UnavailableException
supr dev.belay.BelayException

CLSS public final dev.belay.UnsolvableException
supr dev.belay.BelayException

CLSS public final !enum dev.belay.VectorMetric
fld public final static dev.belay.VectorMetric COSINE
fld public final static dev.belay.VectorMetric DOT
fld public final static dev.belay.VectorMetric EUCLIDEAN
meth public static dev.belay.VectorMetric valueOf(java.lang.String)
meth public static dev.belay.VectorMetric[] values()
supr java.lang.Enum<dev.belay.VectorMetric>

CLSS public final dev.belay.WrongContextException
supr dev.belay.BelayException

CLSS public final dev.belay.exchange.DeviceMemory
meth public dev.belay.exchange.DeviceMemory onRelease(java.lang.Runnable)
meth public dev.belay.exchange.DeviceMemory withStream(long)
meth public java.lang.String toString()
meth public static dev.belay.exchange.DeviceMemory at(long,long)
supr java.lang.Object

CLSS public final dev.belay.exchange.Exchange
meth public static dev.belay.Matrix borrow(dev.belay.Scope,dev.belay.exchange.DeviceMemory,dev.belay.ElementType,long,long)
meth public static dev.belay.Matrix borrow(dev.belay.Scope,dev.belay.exchange.DeviceMemory,dev.belay.ElementType,long,long,long)
meth public static dev.belay.exchange.Loan lend(dev.belay.Scope,dev.belay.MatrixView)
meth public static dev.belay.exchange.Loan lend(dev.belay.Scope,dev.belay.MatrixView,long)
supr java.lang.Object

CLSS public final dev.belay.exchange.Loan
intf java.lang.AutoCloseable
meth public long address()
meth public long bytes()
meth public long columnStride()
meth public long rowStride()
meth public void close()
supr java.lang.Object

CLSS public abstract interface java.io.Serializable

CLSS public abstract interface java.lang.AutoCloseable
meth public abstract void close() throws java.lang.Exception

CLSS public abstract interface java.lang.Comparable<%0 extends java.lang.Object>
meth public abstract int compareTo({java.lang.Comparable%0})

CLSS public abstract java.lang.Enum<%0 extends java.lang.Enum<{java.lang.Enum%0}>>
cons protected init(java.lang.String,int)
innr public final static EnumDesc
intf java.io.Serializable
intf java.lang.Comparable<{java.lang.Enum%0}>
intf java.lang.constant.Constable
meth protected final java.lang.Object clone() throws java.lang.CloneNotSupportedException
meth protected final void finalize()
meth public final boolean equals(java.lang.Object)
meth public final int compareTo({java.lang.Enum%0})
meth public final int hashCode()
meth public final int ordinal()
meth public final java.lang.Class<{java.lang.Enum%0}> getDeclaringClass()
meth public final java.lang.String name()
meth public final java.util.Optional<java.lang.Enum$EnumDesc<{java.lang.Enum%0}>> describeConstable()
meth public java.lang.String toString()
meth public static <%0 extends java.lang.Enum<{%%0}>> {%%0} valueOf(java.lang.Class<{%%0}>,java.lang.String)
supr java.lang.Object

CLSS public java.lang.Exception
cons protected init(java.lang.String,java.lang.Throwable,boolean,boolean)
cons public init()
cons public init(java.lang.String)
cons public init(java.lang.String,java.lang.Throwable)
cons public init(java.lang.Throwable)
supr java.lang.Throwable

CLSS public java.lang.Object
cons public init()
meth protected java.lang.Object clone() throws java.lang.CloneNotSupportedException
meth protected void finalize() throws java.lang.Throwable
 anno 0 java.lang.Deprecated(boolean forRemoval=false, java.lang.String since="9")
meth public boolean equals(java.lang.Object)
meth public final java.lang.Class<?> getClass()
meth public final void notify()
meth public final void notifyAll()
meth public final void wait() throws java.lang.InterruptedException
meth public final void wait(long) throws java.lang.InterruptedException
meth public final void wait(long,int) throws java.lang.InterruptedException
meth public int hashCode()
meth public java.lang.String toString()

CLSS public abstract java.lang.Record
cons protected init()
meth public abstract boolean equals(java.lang.Object)
meth public abstract int hashCode()
meth public abstract java.lang.String toString()
supr java.lang.Object

CLSS public java.lang.RuntimeException
cons protected init(java.lang.String,java.lang.Throwable,boolean,boolean)
cons public init()
cons public init(java.lang.String)
cons public init(java.lang.String,java.lang.Throwable)
cons public init(java.lang.Throwable)
supr java.lang.Exception

CLSS public java.lang.Throwable
cons protected init(java.lang.String,java.lang.Throwable,boolean,boolean)
cons public init()
cons public init(java.lang.String)
cons public init(java.lang.String,java.lang.Throwable)
cons public init(java.lang.Throwable)
intf java.io.Serializable
meth public final java.lang.Throwable[] getSuppressed()
meth public final void addSuppressed(java.lang.Throwable)
meth public java.lang.StackTraceElement[] getStackTrace()
meth public java.lang.String getLocalizedMessage()
meth public java.lang.String getMessage()
meth public java.lang.String toString()
meth public java.lang.Throwable fillInStackTrace()
meth public java.lang.Throwable getCause()
meth public java.lang.Throwable initCause(java.lang.Throwable)
meth public void printStackTrace()
meth public void printStackTrace(java.io.PrintStream)
meth public void printStackTrace(java.io.PrintWriter)
meth public void setStackTrace(java.lang.StackTraceElement[])
supr java.lang.Object

CLSS public abstract interface java.lang.constant.Constable
meth public abstract java.util.Optional<? extends java.lang.constant.ConstantDesc> describeConstable()

